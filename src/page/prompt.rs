//! Answers to what the browser itself asks on a page's behalf.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PromptAnswer {
    Permission {
        permission: Permission,
        allowed: bool,
    },
    /// Also allows the page to ask for it.
    Location {
        location: Location,
    },
    /// For HTTP authentication.
    SignIn {
        user: String,
        password: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    Location,
    Notifications,
    Camera,
    Microphone,
    Clipboard,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Location {
    pub latitude: f64,
    pub longitude: f64,
}

impl FromStr for Permission {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        serde_json::from_value(text.to_lowercase().into())
            .map_err(|_| "a permission is location, notifications, camera, microphone or clipboard".into())
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let degrees = |text: &str, most: f64| text.trim().parse().ok().filter(|degrees: &f64| degrees.abs() <= most);
        let both = text.split_once(',').and_then(|(north, east)| degrees(north, 90.0).zip(degrees(east, 180.0)));
        both.map(|(latitude, longitude)| Location { latitude, longitude })
            .ok_or_else(|| "a location is a latitude and a longitude in degrees, as in 59.91,10.75".into())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.latitude, self.longitude)
    }
}
