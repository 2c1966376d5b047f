-- Decides where this tick's reading of the target's position comes from, if there is one.
--% if seeker != "coordinates"
require("contacts")
--% endif

local Seeker = {}

--% if seeker != "radar"
local lastReading = Vec3.zero

-- A repeated reading is an old one being held. After a second of that, the target is still.
local function useCoordinates()
    local reading = readTarget()
    local moved = Vec3.sub(reading, lastReading)
    lastReading = reading
    local fresh = Vec3.dot(moved, moved) > 0 or Tracker.isStale(track)
    --% if coast
    if fresh and Vec3.dot(reading, reading) > 0 then -- all zeros is no reading
    --% else
    if fresh then
    --% endif
        Tracker.correct(track, reading)
    end
end
--% endif

-- `update` feeds the tracker, and says by how many ticks its track lags behind the target.
--% if seeker == "coordinates"
local function update()
    useCoordinates()
    return ${target_age}
end
--% elif seeker == "radar"
-- On the rail, the radar takes whatever the rocket points at. In flight, it keeps to that.
local function update(position, launched)
    local contact = Contacts.find(position, launched and track.found)
    if contact then
        Tracker.correct(track, contact)
    end
    return 0
end
--% else
local onRadar = false

-- The radar takes over once it sees something where the coordinates say, and until it loses it.
local function update(position)
    local near = track.found and Vec3.length(Vec3.sub(track.position, position)) < ${handover_range}
    local contact = near and Contacts.find(position, true)
    if contact and onRadar then
        Tracker.correct(track, contact)
    elseif contact then
        onRadar = true
        Tracker.rebase(track, contact)
    elseif not onRadar or Tracker.isStale(track) then
        onRadar = false
        useCoordinates()
    end
    return onRadar and 0 or ${target_age}
end
--% endif

-- The target's position and velocity on this tick.
function Seeker.locate(position, launched)
    Tracker.predict(track)
    local lag = update(position, launched)
    local target, velocity = track.position, track.velocity
    if lag ~= 0 then
        target = Vec3.addScaled(target, Vec3.addScaled(velocity, track.acceleration, lag / 2), lag)
        velocity = Vec3.addScaled(velocity, track.acceleration, lag)
    end
    return target, velocity
end
