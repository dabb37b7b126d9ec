create or replace package body jp_screen as

  -- In fewer columns, working out the passing pairs again costs as much as the screen saves.
  c_least_columns constant pls_integer := 64;

  -- The squared distance of the farthest point from the centre, over that of a usual point from its pivot.
  -- Beyond this, single precision could not tell a point's neighbours apart.
  c_widest_spread constant binary_double := 2000d;

  function uses_vectors(p_space in jp_space.t_space) return boolean is
  begin
    return nvl(p_space.screen_targets = jp_names.vector_table(p_space.dataset.dataset_id), false);
  end uses_vectors;

  function centred_sql(p_space in jp_space.t_space, p_placed in varchar2) return varchar2 is
  begin
    return p_placed || ' q cross join (
      select * from ' || p_space.pivots || ' where cell_id = (select min(cell_id) from ' || p_space.pivots || ')
    ) t';
  end centred_sql;

  function farthest(p_space in jp_space.t_space, p_placed in varchar2) return binary_double is
    l_reduced binary_double;
  begin
    execute immediate 'select max(' || jp_space.reduced_sql(p_space) || ') from ' || centred_sql(p_space, p_placed)
      into l_reduced;
    return l_reduced;
  end farthest;

  -- The points, moved and shrunk to lie within 1 of the origin, which bounds the error of single precision.
  function shrunk_sql(p_space in jp_space.t_space, p_placed in varchar2) return clob is
  begin
    return '(
      select /*+ no_merge leading(q t) */
        q.slot, q.block_id, ' || jp_space.each_column(p_space, '(q.x# - t.x#) * s.factor as x#') || '
      from ' || centred_sql(p_space, p_placed) || '
      cross join (select ' || jp_format.literal(1d / sqrt(p_space.screen_unit)) || ' as factor from dual) s
    )';
  end shrunk_sql;

  function copied_as_vectors(p_space in jp_space.t_space) return varchar2 is
    l_table varchar2(128) := jp_names.vector_table(p_space.dataset.dataset_id);
    l_format varchar2(100) := p_space.dataset.dimensions || ', float32';
  begin
    jp_install.create_object('create table ' || l_table
      || ' (slot number(9), block_id number(9), coordinates vector(' || l_format || ')) ' || jp_install.storage_clause);
    -- JSON spells numbers the same way under every NLS setting.
    jp_run.figure('points copied as vectors', jp_work.added(l_table, '
      select
        slot, block_id,
        to_vector(json_array(' || jp_space.each_column(p_space, 'x#') || ' returning clob), ' || l_format || ')
      from ' || shrunk_sql(p_space, p_space.targets)));
    return l_table;
  end copied_as_vectors;

  function copied_as_floats(p_space in jp_space.t_space, p_purpose in varchar2, p_placed in varchar2) return varchar2 is
    l_table varchar2(128) := jp_work.shaped_table(p_purpose, p_space.dataset.dimensions,
      'slot number(9), block_id number(9), square binary_double, ' || jp_space.each_column(p_space, 'x# binary_float'));
  begin
    jp_work.add_rows(l_table, '
      select
        slot, block_id, ' || jp_work.summed('x# * x#', p_space.dataset.dimensions) || ',
        ' || jp_space.each_column(p_space, 'x#') || '
      from ' || shrunk_sql(p_space, p_placed));
    return l_table;
  end copied_as_floats;

  procedure prepare(p_space in out nocopy jp_space.t_space) is
    l_is_one_table boolean := p_space.queries = p_space.targets;
    l_usual_radius binary_double;
  begin
    if p_space.dataset.metric not in ('euclidean', 'sqeuclidean', 'cosine')
      or p_space.dataset.dimensions < c_least_columns
    then
      return;
    end if;
    p_space.screen_unit := greatest(farthest(p_space, p_space.targets), 1e-200d);
    if not l_is_one_table then
      p_space.screen_unit := greatest(farthest(p_space, p_space.queries), p_space.screen_unit);
    end if;
    select median(b.outer_radius) into l_usual_radius from jp_work_blocks b;
    if p_space.screen_unit > c_widest_spread * l_usual_radius * l_usual_radius then
      return;
    end if;

    if sys.dbms_db_version.version >= 23 and l_is_one_table and p_space.dataset.dataset_id = jp_run.run_id then
      p_space.screen_targets := copied_as_vectors(p_space);
    else
      p_space.screen_targets := copied_as_floats(p_space, 'target_floats', p_space.targets);
    end if;
    p_space.screen_queries := case
      when l_is_one_table then p_space.screen_targets
      else copied_as_floats(p_space, 'query_floats', p_space.queries)
    end;
  end prepare;

  -- SQL for no more than the reduced distance, in screen units. Rounding moves a point by less than 1e-7.
  -- A sum of 900 squares is out by under 1 part in 10,000, and a dot product added 64 terms at a time by under 6e-6.
  function lower_bound_sql(p_space in jp_space.t_space) return clob is
  begin
    if uses_vectors(p_space) then
      return 'vector_distance(q.coordinates, t.coordinates, euclidean_squared) * 0.999d - 1e-5d';
    end if;
    return 'q.square + t.square - 2d * ' || jp_work.summed('q.x# * t.x#', p_space.dataset.dimensions) || ' - 2e-5d';
  end lower_bound_sql;

  -- A pair's reduced distance is at most this, given the SQL for its lower bound.
  function upper_bound_sql(p_lower_bound in varchar2) return varchar2 is
  begin
    return p_lower_bound || ' * 1.002d + 4e-5d';
  end upper_bound_sql;

  function within_reach_sql(p_space in jp_space.t_space) return clob is
  begin
    return '
      select slot, target_slot, reach, lower_bound
      from (
        select /*+ no_merge ' || jp_work.streaming('v', 'q t') || ' */
          v.slot, t.slot as target_slot, v.reach, ' || lower_bound_sql(p_space) || ' as lower_bound
        from jp_work_round v
        join (
          select /*+ no_merge */ *
          from ' || p_space.screen_queries || '
          where slot in (select /*+ hash_sj */ slot from jp_work_round)
        ) q on q.slot = v.slot
        join ' || p_space.screen_targets || ' t on t.block_id = v.block_id
      )
      where lower_bound * ' || jp_format.literal(p_space.screen_unit) || ' <= reach';
  end within_reach_sql;

  function passed_sql(p_space in jp_space.t_space, p_most in pls_integer) return clob is
  begin
    if p_most is null then
      return within_reach_sql(p_space);
    end if;
    return '
      select slot, target_slot, reach
      from (
        select r.*, max(case when place <= ' || p_most || ' then lower_bound end) over (partition by slot) as last_bound
        from (
          select w.*, row_number() over (partition by slot order by lower_bound) as place
          from (' || within_reach_sql(p_space) || ') w
        ) r
      )
      where lower_bound <= ' || upper_bound_sql('last_bound');
  end passed_sql;

  procedure discard(p_space in jp_space.t_space) is
  begin
    if uses_vectors(p_space) then
      jp_install.drop_object(p_space.screen_targets);
    end if;
  end discard;

end jp_screen;
/
