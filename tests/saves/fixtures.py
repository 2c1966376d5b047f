"""Saved files in the game's layout, written for these tests."""

HEADER = b'<?xml version="1.0" encoding="UTF-8"?>'

# Everything that the game escapes, or leaves raw where standard XML would not.
AWKWARD = "-- it's \"quoted\"\nif a<b and b>c&1 then\n\tx='&amp;%'\nend"
AWKWARD_AS_SAVED = (
    b"'-- it&apos;s \"quoted\"\nif a&lt;b and b&gt;c&amp;1 then\n\tx=&apos;&amp;amp;%&apos;\nend'"
)


def microcontroller(script=b' script="x=1"'):
    """One Lua block with its state copy, a cached composite and a decoy property."""
    return b"""%b
<microprocessor name="Depth &amp; trim" width="2" length="1" id_counter="9" id_counter_node="0">
\t<nodes/>
\t<group>
\t\t<components>
\t\t\t<c type="58">
\t\t\t\t<object id="3" n="note" v='&lt;c type="56"&gt; script="x=1"'/>
\t\t\t</c>
\t\t\t<c type="56">
\t\t\t\t<object id="7"%b>
\t\t\t\t\t<pos x="1.5"/>
\t\t\t\t\t<in1>
\t\t\t\t\t\t<v bools="1" 01="0.5" 02="7"/>
\t\t\t\t\t</in1>
\t\t\t\t</object>
\t\t\t</c>
\t\t</components>
\t\t<components_bridge/>
\t\t<component_states>
\t\t\t<c0 id="3" n="note" v='&lt;c type="56"&gt; script="x=1"'/>
\t\t\t<c1 id="7"%b>
\t\t\t\t<pos x="1.5"/>
\t\t\t</c1>
\t\t</component_states>
\t</group>
</microprocessor>

""" % (HEADER, script, script)


PROPERTIES = (
    b'<c type="34"><object id="20" n="Gain"><v text="0.0000004" value="0"/></object></c>'
    b'<c type="19"><object id="21" name="Trim"><max text="5" value="5"/>'
    b'<v text="2.5" value="2.5"/></object></c>'
    b'<c type="20"><object id="22" name="Gear" i="1" v="3"><items><i l="a"><v text="3" value="3"/>'
    b'</i><i l="b"><v text="16" value="16"/></i></items></object></c>'
    b'<c type="20"><object id="23" name="First gear"><items><i l="a"/></items></object></c>'
    b'<c type="33"><object id="24" n="Lights" v="true"/></c><c type="33"><object id="25"/></c>'
    b'<c type="58"><object id="26" n="Name" v=\'the "Ann"\'/></c>'
)


def placed(name, properties=b"", x=1, **scripts):
    """A microcontroller in a vehicle. Each keyword is a Lua block: id7=b'"x=1"'."""
    blocks = b"".join(
        b'<c type="56"><object id="%b" script=%b/></c>' % (id.removeprefix("id").encode(), script)
        for id, script in scripts.items()
    )
    return (
        b'<c d="microprocessor"><o sc="10"><microprocessor_definition name="%b" width="1" '
        b'length="1"><nodes/><group><components>%b</components><components_bridge/></group>'
        b'</microprocessor_definition><vp x="%d"/></o></c>'
        % (name.encode(), blocks + properties, x)
    )


def vehicle(*controllers):
    hull = b'<c d="02_wedge"><o r="1,0,0,0,1,0,0,0,1" sc="6"><vp y="2"/></o></c>'
    return (
        b'%b<vehicle data_version="3"><authors/><bodies><body><components>%b</components></body>'
        b"</bodies><logic_node_links/></vehicle>" % (HEADER, hull.join((b"", *controllers, b"")))
    )


def boat(helm=b'"a=1"', radar=b'"b=2"', left=b'"c=3"', right=b'"c=3"'):
    """Two blocks in one microcontroller, and two copies of another."""
    return vehicle(
        placed("Bridge", id4=helm, id9=radar),
        placed("Missile", id4=left),
        placed("Missile", id4=right),
    )
