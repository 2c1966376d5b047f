-- The `fins` drive: from the turn that the law asks for to the fins' positions, from -1 to 1.
--
-- A rocket with tail fins is a weathervane that rings several times a second, and the game's logic
-- is some ticks late, so a tight loop around its turn rate shakes it off course. This drive works
-- ahead instead: it learns what the fins do, and sets them to what the wanted turn takes.

local MOST_RATE = 3 -- rad/s: asked for more, an agile rocket stalls
local DAMPING = 0.04 -- fin for each rad/s, at a rate_damping of 1: too little to feed the ringing

-- The share of each tick's value that a running mean takes up.
local WANTED_SHARE = 0.4 -- a lag of a few ticks, like the logic's own
local PATH_SHARE = 0.4 -- enough to hide how coarse positions are, far from the map's origin
local FELT_SHARE = 0.07 -- the path follows the fins a quarter of a second late

-- The fins' strength is the steady turn of the path, in rad/s, at full travel. It differs a
-- hundredfold between rockets. The first guess is high, since too little fin is the safer mistake.
local WEAKEST, FIRST_STRENGTH, STRONGEST = 0.1, 8, 60
local LEARNING = 0.035 -- share of the error corrected in a tick: slower than the path answers the fins
local CAUTION = 4e-4 -- growth in a tick, so that a long straight flight errs toward little fin
local FAINT_TURN_SQUARED = 0.01 -- a turn under 0.1 rad/s is mostly gravity's and the wind's doing
local SLOW_SQUARED = 0.1 -- under 19 m/s, the direction of the path means little

local strength = FIRST_STRENGTH
local lastVelocity = Vec3.zero

--% if find_mounting
require("mounting")

--% endif
-- Yaw or pitch, and the output channel of that name.
local function newAxis()
    return {
        wanted = 0, -- the mean of the turn that the law asks for
        path = 0, -- the mean turn of the rocket's path
        felt = 0, -- the channel's fin position, as late as the path feels it
        --% if find_mounting
        recent = 0, -- a longer mean of that position
        own = Mounting.TRUST, -- its correlation with the turn about this axis
        across = 0, -- and with the turn about the other
        --% endif
    }
end

local yaw, pitch = newAxis(), newAxis()

local function mix(from, to, share)
    return from + (to - from) * share
end

-- Works out the `command`: the fin position that turns one axis at the `wanted` rate. The other
-- two rates are measured: those of the rocket's path and of its body.
local function steer(axis, wanted, pathRate, bodyRate)
    wanted = clamp(wanted, -MOST_RATE, MOST_RATE)
    axis.wanted = mix(axis.wanted, wanted, WANTED_SHARE)
    -- A lead-lag filter. Weak fins mean a stiff rocket, which a sudden change would set ringing, so
    -- less than the whole change is passed on. Strong ones mean a soft rocket, which needs more.
    local eased = mix(axis.wanted, wanted, ${fin_gain} * strength ^ 0.5)
    axis.command = clamp(eased / strength - ${rate_damping} * DAMPING * bodyRate, -1, 1)

    axis.path = mix(axis.path, pathRate, PATH_SHARE)
    --% if find_mounting
    axis.turn = mix(pathRate, bodyRate, Mounting.BODY_SHARE)
    --% endif
end

-- Normalised least mean squares. It compares sizes alone, so the mounting cannot mislead it.
local function learnStrength()
    local expected = strength * (yaw.felt ^ 2 + pitch.felt ^ 2) ^ 0.5
    local surprise = (yaw.path ^ 2 + pitch.path ^ 2) ^ 0.5 - expected
    local change = LEARNING * expected * surprise / (expected ^ 2 + FAINT_TURN_SQUARED)
    strength = clamp(strength * (1 + CAUTION + change), WEAKEST, STRONGEST)
end

-- The output for the channel of `axis`.
local function moveFin(axis, other)
    --% if find_mounting
    local fin = Mounting.route(axis, other)
    axis.recent = mix(axis.recent, fin, Mounting.RECENT_SHARE)
    --% else
    local fin = axis.command
    --% endif
    axis.felt = mix(axis.felt, fin, FELT_SHARE)
    return fin * ${full_fin}
end

local function drive(turn, gain, sight, velocity)
    -- A positive turn about the rocket's up axis is to the right, and about its right axis, down.
    local right, up = Euler.rightAndUp(Attitude.angles())
    local spin = ${read.angular}
    local bend = Vec3.cross(lastVelocity, velocity)
    local bendToRate = TICKS / (Vec3.dot(velocity, velocity) + SLOW_SQUARED)
    lastVelocity = velocity

    local toRight = Vec3.dot(turn, up) * gain
    toRight = toRight + turnAround(toRight, aheadness(velocity, sight))
    steer(yaw, toRight, Vec3.dot(bend, up) * bendToRate, Vec3.dot(spin, up) * TURN)
    local down = Vec3.dot(turn, right) * gain
    steer(pitch, down, Vec3.dot(bend, right) * bendToRate, Vec3.dot(spin, right) * TURN)

    learnStrength()
    --% if find_mounting
    Mounting.judge(yaw, pitch, strength)
    --% endif
    ${write.yaw}(moveFin(yaw, pitch))
    ${write.pitch}(moveFin(pitch, yaw))
end
