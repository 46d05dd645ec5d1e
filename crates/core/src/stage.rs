//! The sky, sun and ground round a scene. They are only drawn, and never touch the simulation.

use crate::param::Color;
use crate::params;

params! {
    /// The sky and the sun.
    pub struct SkyDef {
        /// Where the sun stands: 0 is toward +x and 90 toward -z.
        sun_heading: f32 = -50.0 => "degrees";
        /// The sun's height above the horizon.
        sun_elevation: f32 = 35.0 => "degrees", 0.0..=90.0;
    }

    /// The ground, the plane y = 0.
    pub struct GroundDef {
        /// Its colour.
        color: Color = Color::hex(0x5d7f35);
    }
}
