//! Whom a new league or contest is for: a course, a section of it, or the players of an earlier one.

use std::sync::Arc;

use gnumber_protocol::{Refusal, text};
use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::{
    api::{Parts, roster::RosterOf},
    course::Course,
    model::{Actor, Class},
};

#[derive(Default, Deserialize, ToSchema)]
pub(super) struct Audience {
    /// The id of a course. Its students get seats, and so do those who are added later.
    pub(super) course: Option<String>,
    /// Only this section of the course.
    pub(super) section: Option<String>,
    /// The id of a league or a contest, whose course and section it shares.
    pub(super) from: Option<String>,
}

impl Audience {
    /// Takes its own fields out of a request, which leaves the settings.
    pub(super) fn take(fields: &mut Map<String, Value>) -> Result<Self, Refusal> {
        let mut text = |key: &str| match fields.remove(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(Refusal::bad_request(text!("`{key}` must be text, in double quotes.", key)).in_field(key)),
        };
        Ok(Self { course: text("course")?, section: text("section")?, from: text("from")? })
    }

    /// None if it names nobody.
    pub(super) async fn class(&self, parts: &Parts, actor: &Actor) -> Result<Option<(Class, Arc<Course>)>, Refusal> {
        let (class, course) = match (&self.course, &self.from) {
            (Some(_), Some(_)) => {
                return Err(Refusal::bad_request(text!("Give `course` or `from`, not both.")).in_field("course"));
            }
            (None, None) if self.section.is_none() => return Ok(None),
            (None, None) => {
                return Err(Refusal::bad_request(text!("A `section` needs its `course`.")).in_field("section"));
            }
            (Some(id), None) => {
                let course = parts.0.services.courses.named(id).await?;
                (course.everyone(), course)
            }
            (None, Some(id)) => {
                let earlier = match parts.0.contests.find(id).await? {
                    Some(contest) => RosterOf::Contest(contest),
                    None => RosterOf::League(parts.0.leagues.league(id).await?),
                };
                parts.roster(earlier).share(actor.clone()).await?
            }
        };
        let class = self.section.as_deref().map_or(Ok(class), |section| course.section(section))?;
        Ok(Some((class, course)))
    }
}
