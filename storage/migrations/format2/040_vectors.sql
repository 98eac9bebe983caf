create table text_vector (
    model text not null,
    digest blob not null,  -- of the text, and of how much of it was read
    vector blob not null,  -- little-endian half floats
    used_on text not null,
    primary key (model, digest)
);
alter table run add column model text;

create table map_array (name text primary key, data blob not null);
