//! A course's SQL.

use std::sync::Arc;

use sqlx::query_as;

use super::students::Course;
use crate::{
    model::{secret::TokenHash, wire::to_json},
    store::{Statement, Store, StoreError, Write, parse},
};

/// The leagues, without a contest's own, and the contests of one course. They are ids, newest first.
pub(crate) struct Contents {
    pub(crate) leagues: Vec<String>,
    pub(crate) contests: Vec<String>,
}

pub(super) async fn read(store: &Store, uid: &str) -> Result<Option<Course>, StoreError> {
    let Some(body) = store.texts("SELECT body FROM courses WHERE course = $1", uid).await?.pop() else {
        return Ok(None);
    };
    let mut course: Course = parse("its course", body)?;
    let query = query_as("SELECT student, body FROM students WHERE course = $1 ORDER BY student").bind(uid);
    for (number, body) in store.rows::<(i64, String)>(query).await? {
        if number != course.students.len() as i64 {
            return Err(StoreError::Damaged(format!("student {} of its course is missing", course.students.len())));
        }
        course.students.push(parse("a student of its course", body)?);
    }
    Ok(Some(course))
}

pub(super) async fn uid_of(store: &Store, id: &str) -> Result<Option<String>, StoreError> {
    Ok(store.texts("SELECT course FROM courses WHERE id = $1", id).await?.pop())
}

/// Newest first.
pub(super) async fn all_uids(store: &Store) -> Result<Vec<String>, StoreError> {
    let rows = store.rows::<(String,)>(query_as("SELECT course FROM courses ORDER BY created_ns DESC")).await?;
    Ok(rows.into_iter().map(|(uid,)| uid).collect())
}

pub(super) async fn uids_with(store: &Store, token: TokenHash) -> Result<Vec<String>, StoreError> {
    store.texts("SELECT course FROM tokens WHERE token = $1", &token.to_hex()).await
}

pub(super) async fn contents(store: &Store, uid: &str) -> Result<Contents, StoreError> {
    let leagues = "SELECT id FROM leagues WHERE course = $1 AND kind = 'ordinary' ORDER BY created_ns DESC";
    let contests = "SELECT id FROM contests WHERE course = $1 ORDER BY created_ns DESC";
    Ok(Contents { leagues: store.texts(leagues, uid).await?, contests: store.texts(contests, uid).await? })
}

/// The writes that turn the stored students `before` into `course`.
pub(super) fn changes(before: &Course, course: &Course) -> Vec<Write> {
    let sql = "INSERT INTO courses VALUES ($1, $2, $3, $4) ON CONFLICT (course) DO UPDATE SET body = excluded.body";
    let created_ns = course.created.as_nanosecond() as i64;
    let mut writes = vec![Statement::new(sql).text(&course.uid).text(&course.id).whole(created_ns).json(course)];
    for (number, student) in course.students.iter().enumerate() {
        let earlier = before.students.get(number);
        if earlier.is_some_and(|earlier| Arc::ptr_eq(earlier, student) || to_json(earlier) == to_json(student)) {
            continue;
        }
        let about_her = |sql| Statement::new(sql).text(&course.uid).whole(number as i64);
        let sql = "INSERT INTO students VALUES ($1, $2, $3) \
                   ON CONFLICT (course, student) DO UPDATE SET body = excluded.body";
        writes.push(about_her(sql).json(student));
        if earlier.is_some() {
            writes.push(about_her("DELETE FROM tokens WHERE course = $1 AND student = $2"));
        }
        for token in student.person.tokens() {
            writes.push(about_her("INSERT INTO tokens VALUES ($1, $2, $3)").text(token.to_hex()));
        }
    }
    writes.into_iter().map(Write::from).collect()
}

pub(super) fn deletion(uid: &str) -> Vec<Write> {
    let statements = [
        "DELETE FROM courses WHERE course = $1",
        "DELETE FROM students WHERE course = $1",
        "DELETE FROM tokens WHERE course = $1",
        "DELETE FROM actions WHERE league = $1",
    ];
    let deletions = statements.into_iter().map(|sql| Statement::new(sql).text(uid).into());
    deletions.chain([Write::Scrub]).collect()
}
