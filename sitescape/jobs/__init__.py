"""Commands on a timetable: `timetable` keeps the jobs, and `runner` starts those that are due."""
