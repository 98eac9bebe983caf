-- What a sentence encoder made of a text, so that no text is encoded twice. Deleting rows loses only time.

create table text_vector (
    model text not null,
    digest blob not null,  -- of the text, and of how much of it was read
    vector blob not null,  -- little-endian half floats
    used_on text not null,  -- the date of its last use
    primary key (model, digest)
);

-- The latest map's vectors and words, which `similar` searches. Each is in NumPy's .npy format.
create table map_array (name text primary key, data blob not null);

-- The tokens of the texts that `map` and `classify` last read. Deleting a corpus loses only time.
create table corpus_part (corpus text not null, part text not null, zstd blob not null, primary key (corpus, part));
