-- The onboard radar, which must face the same way as the physics sensor.
require("radar")

local Contacts = {}

local STRAYING = 60 / TICKS -- the speed at which an unseen target may leave its predicted path

local function isFound(slot)
    --% if radar_slots > 1
    return ${read.radar_found}(${inputs.radar_found} + slot)
    --% else
    return ${read.radar_found}
    --% endif
end

-- Where in the world the contact is that lies nearest to the track if `locked`, or else nearest to
-- the nose. Slots are sorted by signal strength, so their order says nothing about which is which.
function Contacts.find(position, locked)
    local best, bestOffset = false, ${radar_gate} + track.age * STRAYING
    for slot = 0, ${radar_slots - 1} do
        local channel = ${inputs.radar} + 4 * slot -- distance, azimuth, elevation and age
        -- A held sample is left out: it was taken from where the rocket was and how it lay then.
        if Attitude.isKnown() and isFound(slot) and ${read.radar}(channel + 3) < 1 then
            local distance = ${read.radar}(channel)
            local direction = Radar.direction(${read.radar}(channel + 1), ${read.radar}(channel + 2))
            local contact = Radar.toWorld(position, Attitude.angles(), direction, distance)
            local offset = locked and Vec3.length(Vec3.sub(contact, track.position)) - distance * Radar.NOISE
                or -direction.z
            if offset < bestOffset then
                best, bestOffset = contact, offset
            end
        end
    end
    return best
end
