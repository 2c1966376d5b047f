-- Finds out in flight how the fins are mounted. Each of the two channels turns the rocket about its
-- own axis or about the other one, forward or backward: eight ways in all.
--
-- The evidence is the correlation of each channel's recent position with the turn about each axis.
-- It starts in favour of the wiring as declared. Steering by a wrong guess soon refutes it.
local Mounting = {}

Mounting.TRUST = 0.8 -- in the declared wiring: a few ticks of clear evidence outweigh it
Mounting.RECENT_SHARE = 0.04 -- a mean of 25 ticks outlasts the delay and the ringing
Mounting.BODY_SHARE = 0.2 -- of the turn: the body answers sooner than the path does, but it rings
local CLEAR_TURN_SQUARED = 0.17 -- a tick with much under 0.4 rad/s of turn is weak evidence

local swapped, weight = false, 0

-- Decides whether the channels are swapped, and how much this tick's evidence counts. Dividing by
-- the size of both cause and effect keeps one violent tick from outvoting the rest.
function Mounting.judge(yaw, pitch, strength)
    -- With both fins at their stops the two can tie, and then the declared way wins.
    local straight = math.abs(yaw.own) + math.abs(pitch.own)
    swapped = math.abs(yaw.across) + math.abs(pitch.across) > straight + TINY
    local cause = (yaw.recent ^ 2 + pitch.recent ^ 2) * strength ^ 2
    weight = strength / (cause + yaw.turn ^ 2 + pitch.turn ^ 2 + CLEAR_TURN_SQUARED)
end

-- The fin position for the channel of `axis`: the command of the axis that it is thought to turn.
-- Also takes in this tick's evidence about that channel.
function Mounting.route(axis, other)
    local fin = (swapped and other or axis).command
    if (swapped and axis.across or axis.own) < 0 then
        fin = -fin
    end
    axis.own = axis.own + weight * axis.recent * axis.turn
    axis.across = axis.across + weight * axis.recent * other.turn
    return fin
end
