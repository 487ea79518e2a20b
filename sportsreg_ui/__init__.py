"""What the pages share: the frame of a page, controls, caching, charts and the launcher."""
