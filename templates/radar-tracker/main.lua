-- Turns a radar and a physics sensor into one steady track, in the world's axes.
--
-- The radar samples its targets every few ticks and holds each sample in between, with new noise on
-- every tick. So a held reading is another look at where the target was, and is worth averaging.
require("radar")
require("sensor")
require("tracker")

local TICKS = 60 -- in a second

-- Metres by which a new track may miss the next sample. As a track settles, its band narrows and
-- its prediction is better: the gate of a steady one grows by some 20 m for each second unseen.
local NEW_TRACK_DOUBT = 400

local track = Tracker.new(Tracker.SMOOTH, ${coast_time} * TICKS)

-- The last new sample of the target: the ticks since, the radar's pose then, and where that put it.
local sampleAge, samplePose, samplePlace = math.huge, nil, nil

-- Not negative if held samples fit the radar's pose at the sample better than its present one. It
-- is not known for sure whether the game holds a sample in the radar's axes or in the world's.
local heldInRadarAxes = 0

local function readPose()
    local aboutY = Sensor.aboutY(${read.euler_y}, -${read.compass})
    return { position = ${read.position}, angles = Vec3.new(${read.euler_x}, aboutY, ${read.euler_z}) }
end

local function isFound(slot)
    --% if radar_slots > 1
    return ${read.radar_found}(${inputs.radar_found - 1} + slot)
    --% else
    return ${read.radar_found}
    --% endif
end

-- Where the contact is whose distance, azimuth and elevation start at this channel.
local function place(pose, channel)
    local direction = Radar.direction(${read.radar}(channel + 1), ${read.radar}(channel + 2))
    return Radar.toWorld(pose.position, pose.angles, direction, ${read.radar}(channel))
end

-- The contact that lies nearest to the track, or with no track the first, which is the strongest:
-- its place, its first channel, and whether it is a new sample. Slots change their order at will.
local function findTarget(pose)
    local best, bestChannel, bestIsNew
    local bestOffset = ${gate} + sampleAge * NEW_TRACK_DOUBT * track.bandwidth ^ 2 / track.widest
    for slot = 1, ${radar_slots} do
        local channel = ${inputs.radar - 4} + 4 * slot
        local age = ${read.radar}(channel + 3)
        local isNew = age < 1
        if isFound(slot) and (isNew or age == sampleAge) then
            local contact = place((isNew or heldInRadarAxes < 0) and pose or samplePose, channel)
            local expected = isNew and track.position or samplePlace
            local offset = Tracker.isStale(track) and 0
                or Vec3.distance(contact, expected) - ${read.radar}(channel) * Radar.NOISE
            if offset < bestOffset then
                bestOffset, best, bestChannel, bestIsNew = offset, contact, channel, isNew
            end
        end
    end
    return best, bestChannel, bestIsNew
end

-- All zeros without a target, which `aim` and `guidance` take as no target.
local function writeTrack()
    local found = not Tracker.isStale(track)
    local position = found and track.position or Vec3.zero
    local velocity = found and track.velocity or Vec3.zero
    ${write.target_x}(position.x)
    ${write.target_y}(position.y)
    ${write.target_z}(position.z)
    ${write.target_velocity_x}(velocity.x * TICKS)
    ${write.target_velocity_y}(velocity.y * TICKS)
    ${write.target_velocity_z}(velocity.z * TICKS)
    ${write.target_found}(found)
end

function onTick()
    Tracker.predict(track)
    sampleAge = sampleAge + 1
    local pose = readPose()
    local contact, channel, isNew = findTarget(pose)
    if contact then
        if isNew then
            sampleAge, samplePose, samplePlace = 0, pose, contact
        end
        heldInRadarAxes = heldInRadarAxes
            + Vec3.distance(place(pose, channel), samplePlace)
            - Vec3.distance(place(samplePose, channel), samplePlace)
        Tracker.correctLate(track, contact, sampleAge)
    end
    writeTrack()
end
