-- Steers a boat to a waypoint, or along a route, and stops there.
require("angle")
require("motion")
require("helm")
require("engine")

local STEERAGE_SPEED = 2 -- m/s; below it, drift says little about the course
local ARRIVAL_MARGIN = 0.8 -- m/s over the creep speed; a faster boat would coast far past

local arrived = false
--% if route
local ROUTE = ${route}
local leg = 1
--% else
local lastTargetEast, lastTargetNorth
--% endif

function onTick()
    local east, north = ${read.position_x}, ${read.position_z}
    local heading = Angle.heading(${read.compass})
    local step, turn = Motion.update(east, north, heading)

    --% if route
    local targetEast, targetNorth = ROUTE[leg][1], ROUTE[leg][2]
    local active = true
    --% else
    local targetEast, targetNorth = ${read.target_x}, ${read.target_z}
    local active = targetEast ~= 0 or targetNorth ~= 0 -- a keypad that is not set gives zeros
    arrived = arrived and targetEast == lastTargetEast and targetNorth == lastTargetNorth
    lastTargetEast, lastTargetNorth = targetEast, targetNorth
    --% endif
    --% if switch
    active = active and ${read.enable}
    --% endif

    local toEast, toNorth = targetEast - east, targetNorth - north
    local distance = (toEast ^ 2 + toNorth ^ 2) ^ 0.5
    local toRun = distance -- before the boat must be slow
    local there = distance < ${radius} and Motion.speed < ${creep_speed} + ARRIVAL_MARGIN
    --% if route
    local following = ROUTE[leg + 1]
    if following then
        -- The next leg counts as far as it leads the same way, so only sharp corners are slow.
        local onward = (following[1] - targetEast) * toEast + (following[2] - targetNorth) * toNorth
        toRun = distance + math.max(0, onward) / math.max(1, distance)
        there = false
        if active and distance < ${pass_radius} then
            leg = leg + 1
        end
    end
    ${write.leg}(leg)
    --% endif
    arrived = active and (there or arrived and distance < ${return_radius})

    local rudder, throttle = 0, 0
    if active and not arrived then
        -- The course over the ground is steered, which makes up for current, wind and skid.
        local course = heading + Angle.bearing(Motion.drift, math.max(Motion.speed, STEERAGE_SPEED))
        local offCourse = Angle.difference(Angle.bearing(toEast, toNorth), course)
        rudder = Helm.rudder(offCourse, distance, step, turn)
        throttle = Engine.throttle(toRun)
    end

    ${write.rudder}(rudder)
    ${write.throttle}(throttle)
    ${write.arrived}(arrived)
end
