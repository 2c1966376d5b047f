import os

# No test may read or change the user's cache. Those of the cache give it a folder of their own.
os.environ["STORMGEN_CACHE"] = "off"
