//! The Swagger 2.0 file, and the page that shows it. Python bots build their client from the file, so it is part of
//! the protocol: docs/classic.md says what must stay as it is.

use std::sync::{Arc, LazyLock};

use axum::{
    Json,
    http::header,
    response::{IntoResponse, Redirect},
};
use gnumber_protocol::{ErrorCode, Refusal, quoted};
use serde_json::{Map, Value, json};
use utoipa_swagger_ui::Config;

use super::Reply;
use crate::http::DOCS_POLICY;

const DESCRIPTIONS: [&str; 3] = ["v1/swagger.json", "v1 - english/swagger.json", "v1 - chinese/swagger.json"];

/// Routes, with the ids that the earliest demo knows them by.
const EARLIEST_IDS: [(&str, &str); 4] = [
    ("NewUser", "Default_NewUser"),
    ("State", "Default_GetState"),
    ("TodayGoldenList", "Default_GetTodayGoldenList"),
    ("Submit", "Default_Submit"),
];

static DESCRIPTION: LazyLock<Value> = LazyLock::new(describe);

/// `file` is what follows `/swagger/`, in lower case.
pub(super) fn answer(file: &str) -> Reply {
    if file.is_empty() {
        return Ok(Redirect::temporary("/swagger/index.html").into_response());
    }
    if DESCRIPTIONS.contains(&file) {
        return Ok(Json(&*DESCRIPTION).into_response());
    }
    let config = Config::from("/swagger/v1/swagger.json").validator_url("none").use_base_layout();
    let found = utoipa_swagger_ui::serve(file, Arc::new(config)).ok().flatten().ok_or_else(|| {
        let message = format!("There is no file {}. The API is described in /swagger/v1/swagger.json.", quoted(file));
        Refusal::new(ErrorCode::NotFound, message)
    })?;
    let headers = [(header::CONTENT_TYPE, &*found.content_type), (header::CONTENT_SECURITY_POLICY, DOCS_POLICY)];
    Ok((headers, found.bytes.into_owned()).into_response())
}

fn describe() -> Value {
    let mut paths = Map::new();
    for (method, route, mut operation) in operations() {
        if let Some((_, id)) = EARLIEST_IDS.iter().find(|(known, _)| *known == route) {
            let mut earliest = operation.clone();
            (earliest["operationId"], earliest["tags"]) = (json!(id), json!(["Default"]));
            paths.insert(format!("/api/{}", route.to_lowercase()), json!({method: earliest}));
        }
        (operation["operationId"], operation["tags"]) = (json!(route), json!(["GoldenNumber"]));
        paths.insert(format!("/api/{route}"), json!({method: operation}));
    }
    json!({
        "swagger": "2.0",
        "info": {
            "title": "gnumber: the classic API",
            "version": "v1",
            "description": "For bots written for the classic Golden Number contests. New bots should use /docs.",
        },
        "tags": [
            {"name": "GoldenNumber", "description": "Parameters go in the query string, for POST too."},
            {"name": "Default", "description": "Four of the same routes, under the names that the earliest bots use."},
        ],
        "produces": ["application/json"],
        "paths": paths,
        "definitions": definitions(),
    })
}

/// A type: `int`, `double`, `time`, `names`, one of JSON's, a definition's name, or any of these followed by `[]`.
fn schema(kind: &str) -> Value {
    match (kind.strip_suffix("[]"), kind) {
        (Some(item), _) => json!({"type": "array", "items": schema(item)}),
        (_, "int") => json!({"type": "integer", "format": "int32"}),
        (_, "double") => json!({"type": "number", "format": "double"}),
        (_, "time") => json!({"type": "string", "format": "date-time"}),
        (_, "names") => json!({"type": "object", "additionalProperties": {"type": "string"}}),
        (_, "string" | "boolean" | "object") => json!({"type": kind}),
        _ => json!({"$ref": format!("#/definitions/{kind}")}),
    }
}

/// A name (ending in `*` if it is required), a type and a meaning.
type Parameter = (&'static str, &'static str, &'static str);

fn operation(summary: &str, parameters: &[Parameter], reply: &str) -> Value {
    let parameter = |&(name, kind, meaning): &Parameter| {
        let mut parameter = schema(kind);
        (parameter["name"], parameter["in"]) = (json!(name.trim_end_matches('*')), json!("query"));
        (parameter["required"], parameter["description"]) = (json!(name.ends_with('*')), json!(meaning));
        parameter
    };
    json!({
        "summary": summary,
        "parameters": parameters.iter().map(parameter).collect::<Vec<_>>(),
        "responses": {
            "200": {"description": "Done.", "schema": schema(reply)},
            "400": {"description": "Refused.", "schema": schema("Refusal")},
        },
    })
}

fn operations() -> [(&'static str, &'static str, Value); 11] {
    const UID: Parameter = ("uid*", "string", "Your userId.");
    const ROOM: Parameter = ("roomid", "int", "0 by default.");
    const LATEST: Parameter = ("roundCount", "int", "How many of the latest rounds: 100 by default, -1 for all.");
    let new_room = [
        UID,
        ("numbers", "int", "1 (the default) or 2 a player."),
        ("duration", "int", "Seconds a round, from 3 to 200; 60 by default."),
        ("userCount", "int", "A cap of at most 200; 0 (the default) is none."),
        ("roundCount", "int", "0 (the default) is endless."),
        ("manuallyStart", "int", "1 to wait for StartGame."),
    ];
    let submit = [
        UID,
        ("rid*", "string", "The roundId from State."),
        ("n1*", "string", "Above 0 and below 100."),
        ("n2", "string", "The second number, in a two-number room."),
        ("token", "string", "Where enabledToken is true: Base64 of the SHA-256 of uid + rid + your secret."),
    ];
    let history = [
        ROOM,
        ("startrid", "string", "The round to count from, which is left out. By default, the open one."),
        ("count", "int", "10 by default, and 100 at most."),
        ("direction", "int", "0 (the default) for older rounds, 1 for newer."),
    ];
    let anyone = ("uid", "string", "Your userId. Without one, a user is made.");
    [
        ("get", "NewUser", operation("Make a user", &[("nickName", "string", "Cut to 20 characters.")], "User")),
        ("get", "User", operation("Check a userId", &[UID], "User")),
        ("post", "NickName", operation("Rename a user", &[UID, ("nickName*", "string", "The new one.")], "User")),
        ("get", "NewRoom", operation("Make a room", &new_room, "Room")),
        ("get", "StartGame", operation("Start a room that you made", &[UID, ROOM], "object")),
        ("get", "State", operation("The room and its open round", &[anyone, ROOM], "State")),
        ("post", "Submit", operation("Play the open round", &submit, "object")),
        ("get", "TodayGoldenList", operation("Each round's G, newest last", &[ROOM, LATEST], "GoldenList")),
        ("get", "TodayNumbers", operation("Everyone's numbers, newest last", &[ROOM, LATEST], "NumberList")),
        ("get", "TodayScore", operation("The scores, best first", &[ROOM], "ScoreList")),
        ("get", "History", operation("Closed rounds, newest first", &history, "History")),
    ]
}

/// Each with its fields, as `name:type`. Every field is always sent.
const DEFINITIONS: [(&str, &str); 12] = [
    ("Refusal", "message:string"),
    ("User", "userId:string nickName:string"),
    ("Room", "roomId:int"),
    (
        "State",
        "userId:string nickName:string roundId:string leftTime:int roundEndTime:time roomId:int numbers:int \
         duration:int state:int hasSubmitted:boolean isRoomCreator:boolean maxUserCount:int currentUserCount:int \
         totalRoundCount:int finishedRoundCount:int enabledToken:boolean",
    ),
    ("GoldenList", "roomId:int goldenNumberList:double[]"),
    ("NumberList", "roomId:int validNumbers:int numberList:NumberEntry[]"),
    ("NumberEntry", "userIndex:int roundIndex:int number1:double number2:double"),
    ("ScoreList", "scoreList:Score[] date:time"),
    ("Score", "userId:string nickName:string score:int index:int"),
    ("History", "rounds:Round[] nickNames:names"),
    ("Round", "roundId:string index:int goldenNumber:double time:time userNumbers:UserNumbers[]"),
    ("UserNumbers", "userId:string masterNumber:double slaveNumber:double score:int"),
];

fn definitions() -> Value {
    let definition = |(name, fields): (&str, &str)| {
        let fields = fields.split_whitespace().filter_map(|field| field.split_once(':'));
        let properties: Map<_, _> = fields.map(|(name, kind)| (name.to_owned(), schema(kind))).collect();
        let required: Vec<_> = properties.keys().collect();
        (name.to_owned(), json!({"type": "object", "required": required, "properties": properties}))
    };
    Value::Object(DEFINITIONS.into_iter().map(definition).collect())
}
