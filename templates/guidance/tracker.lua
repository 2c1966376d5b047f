-- Follows the target through fixes that may be noisy, irregular or missing.
--
-- The target's acceleration is taken to swing like a pendulum, which covers straight flight, a
-- steady turn and a weave. How fast it swings, and how far to trust a fix, are learned in flight.
local Tracker = {}

local PATIENCE = TICKS -- a track with no fix for longer than this is stale
local JUMP = 200 -- metres: a fix further than this from the track is of another target

-- The bandwidth, in radians a tick, is how quickly the track follows the fixes.
local NARROWEST = 0.006 -- any less, and a target that starts to turn is noticed too late
local WIDEST = 0.06 -- enough for a new track to settle between two losses of the fix
local NARROWING = 0.997 -- what is left of it after a fix that shows no lag
local PAST_SHARE = 0.8 -- what is left of past surprises after a fix: a memory of five
local NEW_WEIGHT, PAST_WEIGHT = 18, 4 -- of their sizes: a fix changes the band by 6% at most
local ROUNDING_SQUARED = 1e-4 -- a 32-bit coordinate at the edge of the map is good to a centimetre

-- Each gain is in units of a power of the bandwidth. They are damped less than a Kalman filter's
-- steady gains would be, which passes a weave with less lag for the same noise.
local POSITION_GAIN, VELOCITY_GAIN, ACCELERATION_GAIN, JERK_GAIN = 3, 7, 6, 3
local MOST_WEIGHT = 0.3 -- of one fix: with more, the track would overshoot it

local SWING_LEARNING = 0.015 -- slow enough to take the mean of a whole weave
local FAINT_SQUARED = 5e-7 -- an acceleration much under 2.5 m/s^2 says nothing of a swing

Tracker.found = false
Tracker.age = PATIENCE -- ticks since the last fix
Tracker.position = Vec3.zero
Tracker.velocity = Vec3.zero
Tracker.acceleration = Vec3.zero

local jerk = Vec3.zero
local pastSurprise = Vec3.zero -- a fading sum
local swing = 0 -- the square of the rate, in radians a tick, at which the acceleration swings
local bandwidth = WIDEST

function Tracker.isStale()
    return Tracker.age > PATIENCE
end

function Tracker.predict()
    Tracker.age = Tracker.age + 1
    Tracker.position = Vec3.add(Tracker.position, Tracker.velocity)
    if not Tracker.isStale() then -- after that, the best guess is straight on
        Tracker.velocity = Vec3.add(Tracker.velocity, Tracker.acceleration)
        Tracker.acceleration = Vec3.add(Tracker.acceleration, jerk)
        jerk = Vec3.addScaled(jerk, Tracker.acceleration, -swing)
    end
end

function Tracker.correct(fix)
    local surprise = Vec3.sub(fix, Tracker.position)
    local squared = Vec3.dot(surprise, surprise)
    if Tracker.isStale() or squared > JUMP ^ 2 then
        -- The first fix, one after a long gap, or one of another target: start again.
        Tracker.found = true
        Tracker.position = fix
        Tracker.velocity = Vec3.zero
        Tracker.acceleration = Vec3.zero
        jerk = Vec3.zero
        bandwidth = WIDEST
    else
        -- Surprises that keep to one side mean that the track lags: widen the band. Ones that
        -- change sides are noise: narrow it.
        local size = NEW_WEIGHT * squared + PAST_WEIGHT * Vec3.dot(pastSurprise, pastSurprise)
        local agreement = Vec3.dot(surprise, pastSurprise) / (size + ROUNDING_SQUARED)
        bandwidth = clamp(bandwidth * (NARROWING + agreement), NARROWEST, WIDEST)
        pastSurprise = Vec3.addScaled(surprise, pastSurprise, PAST_SHARE)

        -- A fix counts for as many ticks as it was awaited.
        local rate = math.min(bandwidth, MOST_WEIGHT / Tracker.age)
        local weight = rate * Tracker.age
        Tracker.position = Vec3.addScaled(Tracker.position, surprise, POSITION_GAIN * weight)
        Tracker.velocity = Vec3.addScaled(Tracker.velocity, surprise, VELOCITY_GAIN * weight * rate)
        Tracker.acceleration =
            Vec3.addScaled(Tracker.acceleration, surprise, ACCELERATION_GAIN * weight * rate ^ 2)
        local jerkGain = JERK_GAIN * weight * rate ^ 3
        jerk = Vec3.addScaled(jerk, surprise, jerkGain)

        -- Corrections that keep opposing the acceleration mean that it swings faster than thought.
        -- A swing outside the band would make these gains unstable.
        local along = Vec3.dot(surprise, Tracker.acceleration)
            / (Vec3.dot(Tracker.acceleration, Tracker.acceleration) + FAINT_SQUARED)
        swing = clamp(swing - jerkGain * along * SWING_LEARNING, 0, rate ^ 2)
    end
    Tracker.age = 0
end
--% if seeker == "handover"

-- Takes the first fix from another source. Its offset from the last source is not a motion.
function Tracker.rebase(fix)
    Tracker.position = fix
    Tracker.age = 0
    bandwidth = WIDEST / 2 -- the motion is known already, and the new source's noise is not
end
--% endif
