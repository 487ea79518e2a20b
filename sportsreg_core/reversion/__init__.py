"""Signal or luck: how much of a metric is talent, how soon that shows, and how long it lasts."""
