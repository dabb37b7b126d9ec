create or replace package body jp_lloyd as

  -- Starts cost in proportion to a sample's cells, so a wide one has fewer rows.
  c_sample_cells constant pls_integer := 16000;
  c_least_sample constant pls_integer := 1000;
  c_sample_per_centre constant pls_integer := 50;

  -- The most coordinates of centres that are laid side by side in one row, and the pairs of point and centre
  -- from which that is worth the longer statement.
  c_row_coordinates constant pls_integer := 200;
  c_few_pairs constant pls_integer := 100000;

  -- Above any squared distance, and still finite when multiplied by a weight.
  c_far constant varchar2(10) := '1e250d';

  function each_column(p_fit in t_fit, p_template in varchar2) return clob is
  begin
    return jp_work.repeated(p_template, p_fit.dataset.dimensions);
  end each_column;

  function new_fit(p_dataset in jp_dataset_data%rowtype) return t_fit is
    l_fit t_fit;
  begin
    l_fit.dataset := p_dataset;
    l_fit.centres := jp_centres.new_table(p_dataset, 'means');
    l_fit.moved := jp_centres.new_table(p_dataset, 'moved_means');
    return l_fit;
  end new_fit;

  function all_points(p_dataset in jp_dataset_data%rowtype) return t_points is
    l_points t_points;
  begin
    l_points.table_name := p_dataset.points_table;
    l_points.point_count := p_dataset.point_count;
    return l_points;
  end all_points;

  -- A lightweight coreset (Bachem, Lucic and Krause, KDD 2018): half of the draws go by squared distance from the
  -- mean. A quarter ignore the weights, so that a few much repeated rows cannot leave the sample without variety.
  function sampled(p_fit in t_fit, p_points in t_points, p_centre_count in pls_integer, p_seed in number)
    return t_points
  is
    l_size pls_integer := greatest(
      floor(c_sample_cells / greatest(p_fit.dataset.dimensions, 4)),
      c_least_sample,
      c_sample_per_centre * p_centre_count
    );
    l_sample t_points;
    l_scatter clob := 'p.weight * ' || jp_validity.squared_sql(p_fit.dataset, 'p', 'm');
    l_tables varchar2(400) := ' from ' || p_points.table_name || ' p cross join ' || p_fit.moved || ' m';
    l_total binary_double;
  begin
    if p_points.point_count <= 2 * l_size then
      return p_points;
    end if;
    jp_centres.average(
      p_fit.dataset,
      p_fit.moved,
      'select 1 as start_id, 1 as centre_id, 0d as squared, p.* from ' || p_points.table_name || ' p'
    );
    execute immediate 'select greatest(sum(' || l_scatter || '), 1e-300d)' || l_tables into l_total;
    l_sample.table_name := jp_work.shaped_table(
      'coreset',
      p_fit.dataset.dimensions,
      'point_id number(9), weight binary_double, ' || each_column(p_fit, 'x# binary_double')
    );
    l_sample.point_count := jp_work.added(l_sample.table_name, '
      select s.point_id, s.weight / least(s.chance, 1d), ' || each_column(p_fit, 's.x#') || '
      from (
        select p.*, (1d / ' || to_char(p_points.point_count) || ' + p.weight / m.row_count
          + 2d * ' || l_scatter || ' / ' || jp_format.literal(l_total) || ') * ' || to_char(l_size) || ' / 4d as chance'
        || l_tables || '
      ) s
      where ' || jp_random.fraction_sql('s.point_id', p_seed) || ' < s.chance');
    jp_work.filled(l_sample.table_name);
    return l_sample;
  end sampled;

  -- Arthur and Vassilvitskii (SODA 2007). Each point waits an exponential time at the rate of its weighted squared
  -- distance, so the first few to arrive are draws in proportion to it. The one that lowers the SSE most is kept.
  function next_centre_sql(p_fit in t_fit, p_points in t_points, p_seed in number) return clob is
  begin
    return '
      insert into ' || p_fit.centres || ' (start_id, centre_id, is_moving, ' || each_column(p_fit, 'x#') || ')
      with
        arrivals as (
          select start_id, point_id, row_number() over (partition by start_id order by delay, point_id) as place
          from (
            select o.*, -ln(' || jp_random.fraction_sql('o.ticket', p_seed, 1) || ') / (o.weight * o.squared) as delay
            from (
              select start_id, point_id, weight, squared,
                mod(point_id + (cast(start_id as number(18)) * 10007 + :draw) * 1000003, '
                  || to_char(jp_random.c_hash_range) || ') as ticket
              from jp_work_owners
              where squared > 0d
            ) o
          )
        ),
        trials as (
          select /*+ no_merge use_hash(a p) */ a.start_id, p.*
          from arrivals a
          join ' || p_points.table_name || ' p on p.point_id = a.point_id
          where a.place <= :trials
        ),
        costs as (
          select /*+ ' || jp_work.streaming('o', 'p t') || ' */ t.start_id, t.point_id,
            sum(o.weight * least(o.squared, ' || jp_validity.squared_sql(p_fit.dataset, 'p', 't') || ')) as sse
          from jp_work_owners o
          join ' || p_points.table_name || ' p on p.point_id = o.point_id
          join trials t on t.start_id = o.start_id
          group by t.start_id, t.point_id
        )
      select /*+ use_hash(b p) */ b.start_id, :centre_id, 1, ' || each_column(p_fit, 'p.x#') || '
      from (
        select start_id, min(point_id) as point_id
        from (select c.*, min(c.sse) over (partition by c.start_id) as least_sse from costs c)
        where sse <= least_sse * 1.000000001d
        group by start_id
      ) b
      join ' || p_points.table_name || ' p on p.point_id = b.point_id';
  end next_centre_sql;

  procedure seed(
    p_fit in out nocopy t_fit,
    p_points in t_points,
    p_centre_count in pls_integer,
    p_start_count in pls_integer,
    p_seed in number
  ) is
    l_trials pls_integer := 2 + floor(ln(p_centre_count));
    l_next_centre clob := next_centre_sql(p_fit, p_points, p_seed);
    l_draw_nearer clob := '
      merge /*+ use_hash(w s) */ into jp_work_owners w
      using (
        select c.start_id, p.point_id, ' || jp_validity.squared_sql(p_fit.dataset, 'p', 'c') || ' as squared
        from ' || p_points.table_name || ' p
        cross join ' || p_fit.centres || ' c
        where c.centre_id = :centre_id
      ) s
      on (s.start_id = w.start_id and s.point_id = w.point_id)
      when matched then update set w.squared = s.squared where s.squared < w.squared';
  begin
    p_fit.centre_count := p_centre_count;
    p_fit.start_count := p_start_count;
    jp_work.clear(p_fit.centres);
    jp_work.refill('jp_work_owners', '
      select s.start_id, p.point_id, 0, p.weight, ' || c_far || '
      from ' || p_points.table_name || ' p
      cross join (select level as start_id from dual connect by level <= ' || p_start_count || ') s');
    jp_work.filled('jp_work_owners');
    for i in 1 .. p_centre_count loop
      execute immediate l_next_centre using i, case when i = 1 then 1 else l_trials end, i;
      exit when i = p_centre_count;
      execute immediate l_draw_nearer using i;
    end loop;
    jp_work.filled(p_fit.centres);
  end seed;

  function centres_per_row(p_fit in t_fit, p_points in t_points) return pls_integer is
    l_most pls_integer := greatest(floor(c_row_coordinates / p_fit.dataset.dimensions), 1);
  begin
    if p_points.point_count < c_few_pairs / p_fit.centre_count / p_fit.start_count then
      return 1;
    end if;
    return ceil(p_fit.centre_count / ceil(p_fit.centre_count / l_most));
  end centres_per_row;

  -- Selects, for each point and each row of p_per_row centres, the nearest of those. With centres side by side,
  -- LEAST does the work of a sort of all the pairs.
  function nearest_sql(p_fit in t_fit, p_points in t_points, p_per_row in pls_integer) return clob is
    l_coordinates clob;
    l_distances clob;
  begin
    if p_per_row = 1 then
      return 'select c.start_id, c.centre_id, p.*, ' || jp_validity.squared_sql(p_fit.dataset, 'p', 'c') || ' as squared
        from ' || p_points.table_name || ' p cross join ' || p_fit.centres || ' c where c.is_moving = 1';
    end if;
    for i in 1 .. p_per_row loop
      l_coordinates := l_coordinates || ', '
        || each_column(p_fit, 'max(case when place = ' || (i - 1) || ' then x# end) as c' || i || '_#');
      l_distances := l_distances || ', coalesce('
        || jp_work.summed('(p.x# - c.c' || i || '_#) * (p.x# - c.c' || i || '_#)', p_fit.dataset.dimensions)
        || ', ' || c_far || ') as d' || to_char(i);
    end loop;
    return '
      select start_id, centres_before + case ' || jp_work.repeated('when squared = d# then #', p_per_row, ' ') || ' end
        as centre_id, point_id, weight, ' || each_column(p_fit, 'x#') || ', squared
      from (
        select /*+ no_merge */ q.*, least(' || jp_work.repeated('q.d#', p_per_row) || ') as squared
        from (
          select /*+ no_merge */ c.start_id, c.centres_before, p.*' || l_distances || '
          from ' || p_points.table_name || ' p
          cross join (
            select /*+ no_merge */ start_id, centre_id - 1 - place as centres_before' || l_coordinates || '
            from (
              select m.*, mod(m.centre_id - 1, ' || to_char(p_per_row) || ') as place from ' || p_fit.centres || ' m
            )
            where is_moving = 1
            group by start_id, centre_id - 1 - place
          ) c
        ) q
      )';
  end nearest_sql;

  procedure assign(p_fit in t_fit, p_points in t_points) is
    l_per_row pls_integer := centres_per_row(p_fit, p_points);
    l_nearest clob := nearest_sql(p_fit, p_points, l_per_row);
    l_batches pls_integer :=
      ceil(p_points.point_count / jp_search.g_batch_rows * p_fit.start_count * ceil(p_fit.centre_count / l_per_row));
    l_span pls_integer := ceil(p_fit.dataset.point_count / l_batches);
  begin
    if l_per_row = p_fit.centre_count then
      jp_work.refill(
        'jp_work_owners', 'select start_id, point_id, centre_id, weight, squared from (' || l_nearest || ')'
      );
      return;
    end if;
    jp_work.clear('jp_work_owners');
    for i in 1 .. l_batches loop
      execute immediate '
        insert into jp_work_owners (start_id, point_id, centre_id, weight, squared)
        select start_id, point_id, centre_id, weight, squared
        from (
          select start_id, point_id, centre_id, weight, squared,
            row_number() over (partition by start_id, point_id order by squared, centre_id) as place
          from (' || l_nearest || ')
          where point_id > :above and point_id <= :most
        )
        where place = 1'
        using (i - 1) * l_span, i * l_span;
      commit;
    end loop;
  end assign;

  -- Moving a centre to its rows' mean lowers the SSE by their number times the squared move.
  function step(p_fit in t_fit, p_rows in clob, p_share in binary_double, p_amount in binary_double) return boolean is
    l_moving pls_integer;
  begin
    jp_centres.average(p_fit.dataset, p_fit.moved, p_rows);
    execute immediate '
      merge /*+ use_hash(t s) */ into ' || p_fit.centres || ' t
      using (
        select /*+ use_hash(c m) */
          c.start_id, c.centre_id, m.row_count, m.sse, ' || each_column(p_fit, 'coalesce(m.x#, c.x#) as x#') || ',
          case
            when sum(m.row_count * ' || jp_validity.squared_sql(p_fit.dataset, 'c', 'm') || ')
              over (partition by c.start_id) > sum(m.sse) over (partition by c.start_id) * :least_share + :least_amount
            then 1 else 0
          end as is_moving
        from ' || p_fit.centres || ' c
        left join ' || p_fit.moved || ' m on m.start_id = c.start_id and m.centre_id = c.centre_id
        where c.is_moving = 1
      ) s
      on (s.start_id = t.start_id and s.centre_id = t.centre_id)
      when matched then update
        set t.is_moving = s.is_moving, t.row_count = s.row_count, t.sse = s.sse, ' || each_column(p_fit, 't.x# = s.x#')
      using p_share, p_amount;
    commit;
    execute immediate 'select max(is_moving) from ' || p_fit.centres into l_moving;
    return l_moving = 1;
  end step;

  procedure converge(
    p_fit in t_fit,
    p_points in t_points,
    p_share in binary_double,
    p_amount in binary_double default 0d,
    p_most_rounds in pls_integer default c_most_rounds
  ) is
    -- With every centre in one row, a round is a single pass that writes nothing but the means.
    l_in_one_pass boolean := centres_per_row(p_fit, p_points) = p_fit.centre_count;
    l_rows clob;
  begin
    if l_in_one_pass then
      l_rows := nearest_sql(p_fit, p_points, p_fit.centre_count);
    else
      l_rows := jp_centres.owned_sql(p_fit.dataset, p_points.table_name);
    end if;
    for l_round in 1 .. p_most_rounds loop
      if not l_in_one_pass then
        assign(p_fit, p_points);
      end if;
      exit when not step(p_fit, l_rows, p_share, p_amount);
      jp_run.progress(l_round, p_most_rounds);
    end loop;
  end converge;

  function keep_best(p_fit in out nocopy t_fit) return binary_double is
    l_start_id pls_integer;
    l_sse binary_double;
  begin
    execute immediate '
      select min(start_id), min(sse)
      from (select start_id, sum(sse) as sse, min(sum(sse)) over () as least_sse from ' || p_fit.centres || '
        group by start_id)
      where sse <= least_sse * 1.000000001d'
      into l_start_id, l_sse;
    execute immediate 'delete from ' || p_fit.centres || ' where start_id <> :start_id' using l_start_id;
    execute immediate 'update ' || p_fit.centres || ' set start_id = 1, is_moving = 1';
    jp_work.filled(p_fit.centres);
    p_fit.start_count := 1;
    return l_sse;
  end keep_best;

  procedure wake(p_fit in t_fit) is
  begin
    execute immediate 'update ' || p_fit.centres || ' set is_moving = 1';
    commit;
  end wake;

  procedure assign_all(p_fit in t_fit) is
  begin
    wake(p_fit);
    assign(p_fit, all_points(p_fit.dataset));
    jp_work.filled('jp_work_owners');
  end assign_all;

end jp_lloyd;
/
