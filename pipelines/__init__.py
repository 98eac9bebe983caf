"""Items and the item pipelines, with the pure HTML, URL and table functions beneath them."""
