"""Running work over many photos, in threads or on Dask."""
