//! The server, over real sockets and a real database. Clients here write literal JSON, so that a mistake shared by the
//! server and the SDK still shows.

mod catalogues;
mod class_files;
mod classic;
mod contests;
mod courses;
mod cup;
mod damage;
mod database;
mod debrief;
mod exports;
mod finals;
mod help;
mod hosted;
mod http_play;
mod languages;
mod openapi;
mod organiser;
mod pages;
mod people;
mod practice;
mod receipts;
mod streams;
mod support;
mod tries;
