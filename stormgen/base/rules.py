"""The rules whose severity a project may set. docs/check.md says what each one finds."""

from typing import Literal

Level = Literal["error", "warning", "off"]

RULES = (
    # About a script's code, and the blocks around it.
    "argument-count",
    "channel-range",
    "draw-argument",
    "infinite-output",
    "input-skew",
    "invalid-expression",
    "missing-function",
    "nan-output",
    "non-ascii",
    "property-kind",
    "runaway",
    "runtime-error",
    "text-off-screen",
    "undefined-global",
    "unknown-property",
    "unused-callback",
    "unwritten-channel",
    "wrong-callback",
    # About a project and its builds.
    "left-out",
    "no-callback",
    "no-effect",
    "not-compared",
    "optimizer",
    "stray-output",
)
