//! `gnumber course`: a teacher's students for a term.

use anyhow::{bail, ensure};
use gnumber_protocol::{
    ErrorCode, LeagueId, Name,
    answers::{CourseInfo, Courses, StudentChange, StudentRow, Students, TeamChange, TeamRow},
    quoted,
};
use reqwest::Method;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    handouts,
    import::{self, Importer},
    orders,
    players::{Reissue, is_known_as},
    remote::{Kind, Options, Remote, plain, refusal_in},
    shared::{self, Id},
    status, views,
};
use crate::{table, usage::wrong_usage};

#[derive(clap::Args)]
#[command(after_help = shared::TOKEN_HELP)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the courses
    List,
    /// Show a course's students, leagues and contests
    Show(Id),
    /// Make a course from a class list, or bring it up to date, and print the new students' tokens and links
    Import(Box<import::Import>),
    /// Add one student, and print her token and link
    Add(Add),
    /// Change a student's names, number, section or team, or a team's name
    Edit(Edit),
    /// Take a student or a team out of every league and contest of the course; `restore` undoes it
    Remove(Who),
    /// Bring a removed student or team back, with the old tokens and scores
    Restore(Who),
    /// Give a student, or everyone, a new token and link; the old ones stop working
    Reissue(Reissue),
    /// Show what the organiser and the assistants have done
    Log(Id),
    /// Delete it, with its students' names, numbers and code, and all its leagues and contests
    Delete(orders::Delete),
}

#[derive(clap::Args)]
struct Who {
    /// The course's id
    id: LeagueId,
    /// A real name, student number, display name or team's name; student:N and team:N are never ambiguous
    who: String,
}

#[derive(clap::Args, Serialize)]
struct Add {
    /// The course's id
    #[serde(skip)]
    id: LeagueId,
    /// The display name [default: a made-up one]
    #[arg(required_unless_present_any = ["real_name", "student_id"])]
    name: Option<Name>,
    #[command(flatten)]
    #[serde(flatten)]
    details: Details,
}

#[derive(clap::Args, Serialize)]
struct Details {
    /// For the grade sheet; the boards never show it
    #[arg(long, value_name = "NAME")]
    real_name: Option<String>,
    /// The student number
    #[arg(long, value_name = "NUMBER")]
    student_id: Option<String>,
    /// Her section
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    /// Her team; one that does not exist is made
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
}

#[derive(clap::Args)]
struct Edit {
    #[command(flatten)]
    who: Who,
    /// The display name, which everyone sees
    #[arg(long)]
    name: Option<Name>,
    #[command(flatten)]
    details: Details,
    /// Take her out of her section
    #[arg(long, conflicts_with = "section")]
    no_section: bool,
    /// Take her out of her team, to play alone
    #[arg(long, conflicts_with = "team")]
    no_team: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let remote = &Remote::new(Kind::Course, args.options)?;
    super::ignore_closed_pipe(match args.action {
        Action::List => list(remote),
        Action::Show(Id { id }) => show(remote, &id),
        Action::Import(args) => import(remote, *args),
        Action::Add(args) => add(remote, &args),
        Action::Edit(args) => edit(remote, args),
        Action::Remove(who) => set_removed(remote, &who, true),
        Action::Restore(who) => set_removed(remote, &who, false),
        Action::Reissue(args) => reissue(remote, args),
        Action::Log(Id { id }) => views::log(remote, &id),
        Action::Delete(args) => orders::delete(remote, args),
    })
}

fn list(remote: &Remote) -> anyhow::Result<()> {
    let answer = remote.call(remote.order(Method::GET, "/v1/courses")?)?;
    remote.print(&answer, |Courses { courses }| {
        let mut rows = Vec::new();
        for course in courses {
            rows.push(vec![
                course.id.to_string(),
                course.students.to_string(),
                course.leagues.len().to_string(),
                course.contests.len().to_string(),
                plain(&course.sections.join(", ")),
            ]);
        }
        table::columns(&["Course", "Students", "Leagues", "Contests", "Sections"], &[0, 4], rows)
    })
}

fn show(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let course: CourseInfo = remote.call(remote.order(Method::GET, &remote.route(id, ""))?)?;
    let Students { students, teams } = students_of(remote, id)?;
    let mut rows = Vec::new();
    for student in &students {
        let team = teams.iter().find(|team| Some(team.team) == student.team);
        rows.push(vec![
            student.student.to_string(),
            student.name.to_string(),
            plain(student.identity.real_name.as_deref().unwrap_or_default()),
            plain(student.identity.student_id.as_deref().unwrap_or_default()),
            plain(student.section.as_deref().unwrap_or_default()),
            team.map(|team| team.name.to_string()).unwrap_or_default(),
            if student.removed { "removed".to_owned() } else { String::new() },
        ]);
    }
    let header = ["Student", "Name", "Real name", "Student id", "Section", "Team", "Status"];
    let text = format!("{}\n\n{}", status::of_course(&course), table::columns(&header, &[1, 2, 3, 4, 5, 6], rows));
    let mut answer = json!(course);
    answer["students"] = json!(students);
    answer["teams"] = json!(teams);
    remote.report(&answer, text)
}

fn students_of(remote: &Remote, id: &LeagueId) -> anyhow::Result<Students> {
    remote.call(remote.order(Method::GET, &remote.route(id, "/students"))?)
}

fn import(remote: &Remote, args: import::Import) -> anyhow::Result<()> {
    let id = args.id.clone();
    let exists = match remote.call::<Value>(remote.order(Method::GET, &remote.route(&id, ""))?) {
        Ok(_) => true,
        Err(error) if refusal_in(&error).is_some_and(|refusal| refusal.code == ErrorCode::NotFound) => false,
        Err(error) => return Err(error),
    };
    if exists {
        return import::run(remote, args);
    }
    let importer = Importer::of_command(args)?;
    if importer.is_dry_run() {
        return importer.preview(remote, "/v1/roster/preview");
    }
    remote.call::<Value>(remote.order(Method::POST, "/v1/courses")?.json(&json!({"id": id})))?;
    let answer = importer.send_or_delete(remote, &id)?;
    let tokens = importer.hand_out(remote, &answer)?;
    let next = format!("Make its first league with: gnumber league create week-1 --course {id}");
    remote.report(&answer, format!("{tokens}\n\nCreated the course {id}. {next}"))
}

fn add(remote: &Remote, args: &Add) -> anyhow::Result<()> {
    let answer = remote.call(remote.order(Method::POST, &remote.route(&args.id, "/students"))?.json(args))?;
    remote.print(&answer, handouts::slip)
}

enum Found {
    Student(StudentRow),
    Team(TeamRow),
}

impl Found {
    fn path(&self) -> String {
        match self {
            Self::Student(row) => format!("/students/{}", row.student),
            Self::Team(row) => format!("/teams/{}", row.team),
        }
    }

    /// The `WHO` that fits nobody else.
    fn exact_name(&self) -> String {
        match self {
            Self::Student(row) => format!("student:{}", row.student),
            Self::Team(row) => format!("team:{}", row.team),
        }
    }

    fn description(&self) -> String {
        match self {
            Self::Student(row) => import::who(&row.identity, Some(&row.name)),
            Self::Team(row) => format!("the team {}", row.name),
        }
    }

    fn is_named(&self, wanted: &str) -> bool {
        let key = Name::lossy(wanted).key();
        match self {
            Self::Student(row) => row.name.key() == key || is_known_as(&row.identity, wanted),
            Self::Team(row) => row.name.key() == key,
        }
    }
}

impl Who {
    fn find(&self, remote: &Remote) -> anyhow::Result<Found> {
        let id = &self.id;
        let wanted = self.who.trim();
        let Students { students, teams } = students_of(remote, id)?;
        let mut all = Vec::from_iter(students.into_iter().map(Found::Student));
        all.extend(teams.into_iter().map(Found::Team));
        if let Some(exact) = all.iter().position(|found| found.exact_name() == wanted) {
            return Ok(all.remove(exact));
        }
        all.retain(|found| found.is_named(wanted));
        if all.len() > 1 {
            let choices = all.iter().map(|found| format!("{} ({})", found.exact_name(), found.description()));
            bail!("{} fits several. Say which: {}", quoted(wanted), Vec::from_iter(choices).join(", "));
        }
        let Some(found) = all.pop() else {
            bail!("{id} has no student or team {}. `gnumber course show {id}` lists them.", quoted(wanted));
        };
        Ok(found)
    }

    fn change(&self, remote: &Remote, found: &Found, change: &impl Serialize) -> anyhow::Result<Value> {
        remote.call(remote.order(Method::PATCH, &remote.route(&self.id, &found.path()))?.json(change))
    }
}

fn edit(remote: &Remote, args: Edit) -> anyhow::Result<()> {
    let name = args.name.map(|name| name.to_string());
    // Empty text clears a field.
    let details = StudentChange {
        real_name: args.details.real_name,
        student_id: args.details.student_id,
        section: if args.no_section { Some(String::new()) } else { args.details.section },
        team: if args.no_team { Some(String::new()) } else { args.details.team },
        ..StudentChange::default()
    };
    let has_details = details != StudentChange::default();
    if name.is_none() && !has_details {
        return Err(wrong_usage("say what to change, with --name, --real-name, --student-id, --section or --team"));
    }
    let found = args.who.find(remote)?;
    let answer = match &found {
        Found::Student(_) => args.who.change(remote, &found, &StudentChange { name, ..details })?,
        Found::Team(team) => {
            ensure!(!has_details, "{} is a team, so only its --name can change. Name one of its members.", team.name);
            args.who.change(remote, &found, &TeamChange { name, removed: None })?
        }
    };
    remote.report(&answer, format!("Changed {}.", found.description()))
}

fn set_removed(remote: &Remote, who: &Who, removed: bool) -> anyhow::Result<()> {
    let id = &who.id;
    let found = who.find(remote)?;
    let answer = who.change(remote, &found, &json!({"removed": removed}))?;
    let name = found.description();
    let text = if removed {
        let undo = format!("gnumber course restore {id} {}", found.exact_name());
        format!("Removed {name} from every league and contest of {id}. To undo that: {undo}")
    } else {
        format!("Restored {name} in {id}. {}", super::players::RESTORED)
    };
    remote.report(&answer, text)
}

fn reissue(remote: &Remote, args: Reissue) -> anyhow::Result<()> {
    let id = args.id;
    let Some(who) = args.player else { return handouts::reissue_all(remote, &id, args.out) };
    let found = Who { id: id.clone(), who }.find(remote)?;
    if let Found::Team(team) = &found {
        bail!("{} is a team. Give one member's real name or student number.", team.name);
    }
    let route = remote.route(&id, &format!("{}/token", found.path()));
    remote.print(&remote.call(remote.order(Method::POST, &route)?)?, handouts::slip)
}
