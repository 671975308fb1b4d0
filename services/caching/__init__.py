"""Work that is kept between runs, under LITDECK_CACHE_DIR."""
