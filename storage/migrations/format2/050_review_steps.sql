create table review_step (id integer primary key, description text not null, changes text not null);
