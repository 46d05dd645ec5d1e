// Writes what a frame shows of each agent, in the order of their ids.

fn run(i: u32) {
    let place = places(i);
    let velocity = velocities(i);
    let former = sorted_velocities(i);
    let boid = array(place.x, place.y, place.z, velocity.x, velocity.y, velocity.z);
    set_looks(u32(place.w), look(array(place.w), boid, array(former.x, former.y, former.z)));
}
