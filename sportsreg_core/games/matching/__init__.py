"""Which team a name means, which game an event means, and which moment a time means."""
