begin
  -- For each round of jp_components, the root of the tree that a point was hooked into.
  jp_install.step('015.01', q'[
    create global temporary table jp_work_roots (
      round_number number(9),
      point_id number(9),
      root_id number(9)
    ) on commit preserve rows]');

  -- The queries for which a guessed reach held some neighbours, but too few.
  jp_install.step('015.02', q'[
    create global temporary table jp_work_short_lists (
      point_id number(9),
      found_count number(4)
    ) on commit preserve rows]');
end;
/
