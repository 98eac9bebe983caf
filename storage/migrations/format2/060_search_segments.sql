insert into page_search (page_search, rank) values ('crisismerge', 100);
