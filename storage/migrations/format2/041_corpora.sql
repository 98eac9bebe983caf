create table corpus_part (corpus text not null, part text not null, zstd blob not null, primary key (corpus, part));
