//! All courses, and the one way to change one. A course is in memory only while a league or a contest of it is.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use futures_util::future::{BoxFuture, join_all};
use gnumber_protocol::{
    ErrorCode, LeagueId, Refusal, Text,
    answers::{Action, CourseInfo},
    quoted, text,
};
use parking_lot::Mutex;
use tokio_util::task::TaskTracker;

use super::{
    rows::{self, Contents},
    students::Course,
};
use crate::{
    model::{Actor, secret::TokenHash},
    store::{Store, StoreError, Write},
};

/// A course as it has just been stored.
#[derive(Clone)]
pub(crate) struct CourseNews {
    pub(crate) course: Arc<Course>,
    /// What was done and by whom, for the log of each follower that it concerns.
    pub(crate) action: Option<(Text, Actor)>,
}

/// A league or a contest that is in memory. The others read their course when they are loaded.
pub(crate) trait Follower: Send + Sync {
    /// Returns once its view shows the news. News may come out of order, so it must ignore an older revision.
    fn follow(&self, news: CourseNews) -> BoxFuture<'_, ()>;
}

pub(crate) struct Courses {
    store: Arc<Store>,
    tasks: TaskTracker,
    /// By uid.
    in_memory: Mutex<HashMap<String, InMemory>>,
    /// Held while a course is read from the store or changed, so that memory never has an older one than the disk.
    storing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct InMemory {
    latest: Weak<Course>,
    followers: Vec<Weak<dyn Follower>>,
}

impl Courses {
    pub(crate) fn new(store: Arc<Store>, tasks: TaskTracker) -> Arc<Self> {
        Arc::new(Self { store, tasks, in_memory: Mutex::default(), storing: tokio::sync::Mutex::default() })
    }

    pub(crate) async fn get(&self, uid: &str) -> Result<Arc<Course>, StoreError> {
        if let Some(course) = self.remembered(uid) {
            return Ok(course);
        }
        let _storing = self.storing.lock().await;
        self.load(uid).await?.ok_or_else(|| StoreError::Damaged("its course is missing".to_owned()))
    }

    /// The uid of the course `id`. The course need not be readable.
    pub(crate) async fn uid_of(&self, id: &str) -> Result<String, Refusal> {
        let uid = if id.parse::<LeagueId>().is_ok() { rows::uid_of(&self.store, id).await? } else { None };
        let message = text!("There is no course {id}.", id = quoted(id));
        uid.ok_or_else(|| Refusal::new(ErrorCode::NotFound, message).because("no_course"))
    }

    pub(crate) async fn named(&self, id: &str) -> Result<Arc<Course>, Refusal> {
        Ok(self.get(&self.uid_of(id).await?).await?)
    }

    /// Whether this is the token of a student who has not been removed, in any course that can be read.
    pub(crate) async fn has_student(&self, token: TokenHash) -> Result<bool, StoreError> {
        let courses = self.readable(rows::uids_with(&self.store, token).await?).await?;
        Ok(courses.iter().any(|course| course.student_with(token).is_some_and(|student| !course.is_removed(student))))
    }

    /// Newest first. Unreadable ones are left out.
    pub(crate) async fn all(&self) -> Result<Vec<Arc<Course>>, StoreError> {
        self.readable(rows::all_uids(&self.store).await?).await
    }

    async fn readable(&self, uids: Vec<String>) -> Result<Vec<Arc<Course>>, StoreError> {
        let mut courses = Vec::new();
        for uid in uids {
            match self.get(&uid).await {
                Ok(course) => courses.push(course),
                Err(StoreError::Damaged(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(courses)
    }

    pub(crate) async fn contents(&self, uid: &str) -> Result<Contents, StoreError> {
        rows::contents(&self.store, uid).await
    }

    pub(crate) async fn info(&self, course: &Course) -> Result<CourseInfo, StoreError> {
        let Contents { leagues, contests } = self.contents(&course.uid).await?;
        let students = course.active().count();
        Ok(CourseInfo { id: course.id.clone(), students, sections: course.sections(), leagues, contests })
    }

    /// Has `follower` hear of every later change, and brings it up to date with any that it has missed.
    pub(crate) async fn add_follower(&self, uid: &str, follower: Arc<dyn Follower>) -> Result<(), StoreError> {
        self.in_memory.lock().entry(uid.to_owned()).or_default().followers.push(Arc::downgrade(&follower));
        follower.follow(CourseNews { course: self.get(uid).await?, action: None }).await;
        Ok(())
    }

    /// Stores a new course. If the id of an implicit one is taken, it gets a number.
    pub(crate) async fn create(&self, mut course: Course, actor: &Actor) -> Result<Arc<Course>, Refusal> {
        let _storing = self.storing.lock().await;
        let wanted = course.id.clone();
        let mut number = 1;
        while rows::uid_of(&self.store, &course.id).await?.is_some() {
            if !course.is_implicit {
                let message =
                    text!("There is already a course \"{wanted}\". Choose another id, or import into it.", wanted);
                return Err(Refusal::new(ErrorCode::Exists, message).in_field("id"));
            }
            number += 1;
            course.id = format!("{:.30}-{number}", &*wanted).parse()?;
        }
        Ok(self.commit(&Course::new(wanted), course, &text!("an order|create"), actor).await?)
    }

    /// Runs `edit` on a copy of a course, stores that, and returns once every follower shows it.
    ///
    /// `edit` returns its words for the log. If it refuses, nothing changes. A caller who hangs up does not stop it.
    pub(crate) async fn change<T: Send + 'static>(
        self: &Arc<Self>,
        uid: &str,
        actor: Actor,
        edit: impl FnOnce(&mut Course) -> Result<(Text, T), Refusal> + Send + 'static,
    ) -> Result<(Arc<Course>, T), Refusal> {
        let courses = Arc::clone(self);
        let uid = uid.to_owned();
        let change = async move {
            let storing = courses.storing.lock().await;
            let deleted =
                || Refusal::new(ErrorCode::NotFound, text!("That course has been deleted.")).because("no_course");
            let before = courses.load(&uid).await?.ok_or_else(deleted)?;
            let mut course = Course::clone(&before);
            let (action, outcome) = edit(&mut course)?;
            let course = courses.commit(&before, course, &action, &actor).await?;
            // A follower may be waiting for a league that is loading another course, so the lock must be free.
            drop(storing);
            courses.announce(CourseNews { course: Arc::clone(&course), action: Some((action, actor)) }).await;
            Ok((course, outcome))
        };
        self.tasks.spawn(change).await.map_err(|_| StoreError::Closed)?
    }

    /// Deletes a course's students. Its leagues and contests must have been deleted first.
    pub(crate) async fn delete(&self, uid: &str) -> Result<(), StoreError> {
        let _storing = self.storing.lock().await;
        self.in_memory.lock().remove(uid);
        self.store.commit(rows::deletion(uid)).await
    }

    /// Deletes an implicit course that has no league or contest, so that no real names stay behind unseen.
    pub(crate) async fn delete_if_unused(&self, uid: &str) -> Result<(), StoreError> {
        let Contents { leagues, contests } = self.contents(uid).await?;
        if leagues.is_empty() && contests.is_empty() && self.get(uid).await.is_ok_and(|course| course.is_implicit) {
            self.delete(uid).await?;
        }
        Ok(())
    }

    /// Forgets the followers and the courses that are no longer in memory.
    pub(crate) fn sweep(&self) {
        self.in_memory.lock().retain(|_, entry| {
            entry.followers.retain(|follower| follower.strong_count() > 0);
            !entry.followers.is_empty() || entry.latest.strong_count() > 0
        });
    }

    fn remembered(&self, uid: &str) -> Option<Arc<Course>> {
        self.in_memory.lock().get(uid)?.latest.upgrade()
    }

    fn remember(&self, uid: &str, latest: Weak<Course>) {
        self.in_memory.lock().entry(uid.to_owned()).or_default().latest = latest;
    }

    async fn load(&self, uid: &str) -> Result<Option<Arc<Course>>, StoreError> {
        if let Some(course) = self.remembered(uid) {
            return Ok(Some(course));
        }
        let course = rows::read(&self.store, uid).await?.map(Arc::new);
        Ok(course.inspect(|course| self.remember(uid, Arc::downgrade(course))))
    }

    async fn commit(
        &self,
        before: &Course,
        mut course: Course,
        action: &Text,
        actor: &Actor,
    ) -> Result<Arc<Course>, StoreError> {
        course.revision += 1;
        let line = Action { time: jiff::Timestamp::now().to_string(), played: 0, action: actor.sign(action) };
        let mut writes = rows::changes(before, &course);
        writes.push(Write::Action { league: course.uid.as_str().into(), number: course.revision, action: line });
        if let Err(error) = self.store.commit(writes).await {
            // A write that failed may have been stored all the same, so the course must be read again.
            self.remember(&course.uid, Weak::new());
            return Err(error);
        }
        tracing::info!(course = %course.id, action = &*actor.sign(action), "{}", actor.role());
        let course = Arc::new(course);
        self.remember(&course.uid, Arc::downgrade(&course));
        Ok(course)
    }

    async fn announce(&self, news: CourseNews) {
        let followers = match self.in_memory.lock().get(&news.course.uid) {
            Some(entry) => Vec::from_iter(entry.followers.iter().filter_map(Weak::upgrade)),
            None => Vec::new(),
        };
        join_all(followers.iter().map(|follower| follower.follow(news.clone()))).await;
    }
}
