"""The "Your data" page: upload files, check how they were read, and put them to use."""
