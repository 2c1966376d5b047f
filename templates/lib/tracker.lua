-- Follows a target from readings of its position, which may be noisy, irregular or missing.
--
-- Call `Tracker.predict` on every tick, and then `Tracker.correct` if there is a reading. Lengths are
-- in metres and time is in ticks. It learns from the readings how far it can trust them.
require("vec3")
require("scalar")

Tracker = {}

local POSITION_GAIN = 3 -- of the bandwidth
local ROUNDING_SQUARED = 1e-4 -- a 32-bit coordinate at the edge of the map is good to a centimetre
local SWING_LEARNING = 0.015 -- slow enough to take the mean of a whole weave
local FAINT_SQUARED = 5e-7 -- an acceleration much under 2.5 m/s^2 says nothing of a swing

---The bandwidth, in radians a tick, is how quickly a track follows its readings. A surprise is how
---far a reading lies from the track. Each gain is in units of a power of the bandwidth.
---@class TrackTuning
---@field narrowest number the least bandwidth
---@field widest number the most, at which a track starts
---@field narrowing number what is left of the bandwidth after a reading that shows no lag
---@field settling number? and what is taken from that, for each unit of the bandwidth
---@field pastShare number what is left of past surprises after a reading
---@field newWeight number the larger these two are, the more slowly the bandwidth changes
---@field pastWeight number
---@field mostWeight number of one reading: the bandwidth times the ticks that it was awaited
---@field velocityGain number
---@field accelerationGain number
---@field jerkGain number? with it, the acceleration is taken to swing like a pendulum
---@field jump number? metres: a reading further than this from the track is of another target

---For a radar, whose readings come on nearly every tick and are metres off. The track is a curve
---fitted to ever more of them.
---@type TrackTuning
Tracker.SMOOTH = {
    narrowest = 0.002,
    widest = 0.07, -- with more, the noise of a first, long-held sample is taken for motion
    narrowing = 1,
    settling = 1 / 8, -- so that the bandwidth falls as 8 over the number of readings
    pastShare = 0.99, -- a memory of a hundred readings, to notice a lag that is far under the noise
    newWeight = 50,
    pastWeight = 1,
    mostWeight = 0.1,
    velocityGain = 3, -- critically damped
    accelerationGain = 1,
}

---For exact readings of a target that may weave. It is damped less than a steady Kalman filter,
---which passes a weave with less lag for the same noise.
---@type TrackTuning
Tracker.AGILE = {
    narrowest = 0.006, -- any less, and a target that starts to turn is noticed too late
    widest = 0.06, -- enough for a new track to settle between two losses of the reading
    narrowing = 0.997,
    pastShare = 0.8, -- a memory of five readings
    newWeight = 18, -- a reading changes the band by 6% at most
    pastWeight = 4,
    mostWeight = 0.3, -- with more, the track would overshoot a reading
    velocityGain = 7,
    accelerationGain = 6,
    jerkGain = 3,
    jump = 200,
}

---A track with no target yet.
---@param tuning TrackTuning `Tracker.SMOOTH` or `Tracker.AGILE`
---@param patience number the ticks without a reading after which the track is stale
---@return Track
function Tracker.new(tuning, patience)
    ---@class Track
    local track = {
        tuning = tuning,
        patience = patience,
        found = false, -- whether it has ever had a reading
        age = patience, -- ticks since the last reading
        position = Vec3.zero,
        velocity = Vec3.zero, -- metres a tick
        acceleration = Vec3.zero,
        jerk = Vec3.zero,
        pastSurprise = Vec3.zero, -- a fading sum
        swing = 0, -- the square of the rate, in radians a tick, at which the acceleration swings
        bandwidth = tuning.widest,
        widest = tuning.widest, -- less, once readings have come late
    }
    return track
end

---Whether the track has had no reading for longer than its patience. The next one starts it again.
---@param track Track
---@return boolean
function Tracker.isStale(track)
    return track.age > track.patience
end

---Moves the track on by one tick.
---@param track Track
function Tracker.predict(track)
    track.age = track.age + 1
    track.position = Vec3.add(track.position, track.velocity)
    if not Tracker.isStale(track) then -- after that, the best guess is straight on
        track.velocity = Vec3.add(track.velocity, track.acceleration)
        if track.tuning.jerkGain then
            track.acceleration = Vec3.add(track.acceleration, track.jerk)
            track.jerk = Vec3.addScaled(track.jerk, track.acceleration, -track.swing)
        end
    end
end

-- Surprises that keep to one side mean that the track lags: widen the band. Ones that change sides
-- are noise: narrow it.
local function adaptBandwidth(track, surprise, squared)
    local tuning, past = track.tuning, track.pastSurprise
    local size = tuning.newWeight * squared + tuning.pastWeight * Vec3.dot(past, past)
    local change = tuning.narrowing + Vec3.dot(surprise, past) / (size + ROUNDING_SQUARED)
    if tuning.settling then
        change = change - tuning.settling * track.bandwidth
    end
    track.bandwidth = Scalar.clamp(track.bandwidth * change, tuning.narrowest, track.widest)
    track.pastSurprise = Vec3.addScaled(surprise, past, tuning.pastShare)
end

-- Corrections that keep opposing the acceleration mean that it swings faster than thought. A swing
-- outside the band would make the gains unstable.
local function adaptSwing(track, surprise, jerkGain, rate)
    local acceleration = track.acceleration
    track.jerk = Vec3.addScaled(track.jerk, surprise, jerkGain)
    local along = Vec3.dot(surprise, acceleration) / (Vec3.dot(acceleration, acceleration) + FAINT_SQUARED)
    track.swing = Scalar.clamp(track.swing - jerkGain * along * SWING_LEARNING, 0, rate ^ 2)
end

---Takes in this tick's reading.
---@param track Track
---@param reading Vector
function Tracker.correct(track, reading)
    local tuning = track.tuning
    local surprise = Vec3.sub(reading, track.position)
    local squared = Vec3.dot(surprise, surprise)
    if Tracker.isStale(track) or tuning.jump and squared > tuning.jump ^ 2 then
        -- The first reading, one after a long gap, or one of another target: start again.
        track.found = true
        track.position = reading
        track.velocity = Vec3.zero
        track.acceleration = Vec3.zero
        track.jerk = Vec3.zero
        track.bandwidth = track.widest
    else
        adaptBandwidth(track, surprise, squared)

        -- A reading counts for as many ticks as it was awaited.
        local rate = math.min(track.bandwidth, tuning.mostWeight / track.age)
        local weight = rate * track.age
        track.position = Vec3.addScaled(track.position, surprise, POSITION_GAIN * weight)
        track.velocity = Vec3.addScaled(track.velocity, surprise, tuning.velocityGain * weight * rate)
        track.acceleration = Vec3.addScaled(track.acceleration, surprise, tuning.accelerationGain * weight * rate ^ 2)
        if tuning.jerkGain then
            adaptSwing(track, surprise, tuning.jerkGain * weight * rate ^ 3, rate)
        end
    end
    track.age = 0
end

---Takes in a reading of where the target was some ticks ago.
---@param track Track
---@param reading Vector
---@param ticks number
function Tracker.correctLate(track, reading, ticks)
    track.widest = math.min(track.widest, 1 / ticks) -- a loop quicker than its delay would swing
    Tracker.correct(track, Vec3.addScaled(reading, track.velocity, ticks))
end

---Takes the first reading from another source. Its offset from the last source is not a motion.
---@param track Track
---@param reading Vector
function Tracker.rebase(track, reading)
    track.position = reading
    track.age = 0
    track.bandwidth = track.widest / 2 -- the motion is known, and the new source's noise is not
end

return Tracker
