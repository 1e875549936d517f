"""What every part needs: errors, output folders, the cache, workers, compiling and random streams."""
