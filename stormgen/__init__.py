"""Generate, minify and verify microcontroller Lua for the game Stormworks.

`__init__.pyi` lists the public API. Each name is imported on first use, so this import is quick.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
