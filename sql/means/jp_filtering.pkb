create or replace package body jp_filtering as

  -- The root is node 1, and node n has the children 2n and 2n + 1. Ids stay exact as doubles.
  c_deepest constant pls_integer := 48;
  c_least_leaf constant pls_integer := 4;
  c_leaves constant pls_integer := 2048;

  -- A round descends this many levels in each statement. The nodes at which it stops are a tier.
  c_tier_levels constant pls_integer := 4;

  function each_column(p_tree in t_tree, p_template in varchar2, p_separator in varchar2 default ', ') return clob is
  begin
    return jp_work.repeated(p_template, p_tree.dataset.dimensions, p_separator);
  end each_column;

  function box_table(p_tree in t_tree, p_purpose in varchar2, p_columns in varchar2) return varchar2 is
  begin
    return jp_work.shaped_table(
      p_purpose,
      p_tree.dataset.dimensions,
      p_columns || ', row_count binary_double, '
        || each_column(p_tree, 'x# binary_double, low# binary_double, high# binary_double')
    );
  end box_table;

  function placed_table(p_tree in t_tree, p_purpose in varchar2) return varchar2 is
  begin
    return jp_work.shaped_table(
      p_purpose, p_tree.dataset.dimensions, 'leaf_id number(18), ' || jp_rows.point_columns(p_tree.dataset.dimensions)
    );
  end placed_table;

  -- Adds to p_boxes the boxes of the points in p_points, which are at p_depth.
  procedure measure(
    p_tree in t_tree,
    p_boxes in varchar2,
    p_points in varchar2,
    p_depth in pls_integer,
    p_tiny in binary_double
  ) is
    l_leaf_size pls_integer := greatest(c_least_leaf, floor(p_tree.dataset.point_count / c_leaves));
  begin
    execute immediate '
      insert into ' || p_boxes || '
      select /*+ use_hash(b a) */
        b.leaf_id,
        :depth,
        b.is_leaf,
        greatest(' || each_column(p_tree, 'b.high# - b.low#') || '),
        coalesce(greatest(a.isolation, case
          when b.is_leaf = 1 then a.side
          when b.row_count < :tiny then greatest(' || each_column(p_tree,
            'max(b.low#) over (partition by a.node_id) - min(b.high#) over (partition by a.node_id)') || ')
          else 0d
        end / b.row_count), 0d),
        b.row_count, ' || each_column(p_tree, 'b.x#, b.low#, b.high#') || '
      from (
        select leaf_id, case when count(*) <= :leaf_size then 1 else 0 end as is_leaf, sum(weight) as row_count, '
          || each_column(p_tree, 'sum(weight * x#) / sum(weight) as x#, min(x#) as low#, max(x#) as high#') || '
        from ' || p_points || '
        group by leaf_id
      ) b
      left join ' || p_boxes || ' a on a.node_id = trunc(b.leaf_id / 2)'
      using p_depth, p_tiny, case when p_depth = c_deepest then p_tree.dataset.point_count else l_leaf_size end;
    jp_work.filled(p_boxes);
  end measure;

  function built(p_dataset in jp_dataset_data%rowtype, p_tiny in binary_double) return t_tree is
    l_tree t_tree;
    l_boxes varchar2(128);
    l_open varchar2(128);
    l_next varchar2(128);
    l_spare varchar2(128);
    l_joined varchar2(400);
    l_hints varchar2(200) := '/*+ ' || jp_work.streaming('p', 'b') || ' */';
  begin
    jp_error.check_limit('columns for filtering', p_dataset.dimensions, c_most_columns);
    l_tree.dataset := p_dataset;
    l_tree.placed := placed_table(l_tree, 'kd_placed');
    l_open := placed_table(l_tree, 'kd_open');
    l_next := placed_table(l_tree, 'kd_next');
    l_boxes := box_table(
      l_tree,
      'kd_boxes',
      'node_id number(18), node_depth number(9), is_leaf number(1), side binary_double, isolation binary_double'
    );
    l_tree.leaves := '(select * from ' || l_boxes || ' where is_leaf = 1)';
    jp_work.add_rows(l_open, 'select 1, p.* from ' || p_dataset.points_table || ' p');
    for l_depth in 0 .. c_deepest loop
      measure(l_tree, l_boxes, l_open, l_depth, p_tiny);
      l_joined := ' from ' || l_open || ' p join ' || l_boxes || ' b on b.node_id = p.leaf_id';
      jp_work.add_rows(l_tree.placed, 'select ' || l_hints || ' p.*' || l_joined || ' where b.is_leaf = 1');
      jp_work.clear(l_next);
      -- A mean can round to an end of its side, so the ends are sent apart by name.
      exit when jp_work.added(l_next, '
        select ' || l_hints || '
          p.leaf_id * 2 + case ' || each_column(l_tree, 'when b.high# - b.low# = b.side
            then case when p.x# = b.high# or (p.x# > b.x# and p.x# > b.low#) then 1 else 0 end', ' ') || ' end,
          p.point_id, p.weight, ' || each_column(l_tree, 'p.x#') || l_joined || '
        where b.is_leaf = 0') = 0;
      l_spare := l_open;
      l_open := l_next;
      l_next := l_spare;
    end loop;
    jp_work.clear(l_open);
    jp_work.filled(l_tree.placed);
    return l_tree;
  end built;

  -- Sums the leaves that take part into the nodes of each tier. A leaf that lies above a tier stands in it for itself.
  function tiers_of(p_tree in t_tree) return varchar2 is
    l_nodes varchar2(128) :=
      box_table(p_tree, 'kd_tiers', 'tier number(9), node_id number(18), parent_id number(18), is_leaf number(1)');

    function ancestor_sql(p_tier in varchar2) return varchar2 is
    begin
      return 'floor(b.node_id / power(2, greatest(b.node_depth - ' || p_tier || ' * ' || c_tier_levels || ', 0)))';
    end ancestor_sql;
  begin
    jp_work.add_rows(l_nodes, '
      select tier, ancestor_id, parent_id, max(case when ancestor_id = node_id then 1 else 0 end), sum(row_count), '
        || each_column(p_tree, 'sum(row_count * x#) / sum(row_count), min(low#), max(high#)') || '
      from (
        select t.tier, ' || ancestor_sql('t.tier') || ' as ancestor_id, ' || ancestor_sql('(t.tier - 1)') || '
          as parent_id, b.*
        from ' || p_tree.leaves || ' b
        cross join (select level as tier from dual connect by level <= ' || to_char(c_deepest / c_tier_levels) || ') t
        where (t.tier - 1) * ' || to_char(c_tier_levels) || ' < greatest(b.node_depth, 1)
          and b.node_id not in (
            select /*+ use_hash(p s) */ p.leaf_id
            from ' || p_tree.placed || ' p
            join jp_work_suspects s on s.point_id = p.point_id
            where p.leaf_id is not null
          )
      )
      group by tier, ancestor_id, parent_id');
    jp_work.filled(l_nodes);
    return l_nodes;
  end tiers_of;

  -- A centre c drops out of a box if the centre z that is nearest to the box's mean is nearer even to the corner
  -- that lies farthest towards c. The margin keeps a centre that only rounding would drop.
  function descent_sql(p_fit in jp_lloyd.t_fit, p_tree in t_tree, p_nodes in varchar2) return clob is
    c_corner constant varchar2(100) := 'case when x# > z# then high# else low# end';
  begin
    return '
      insert into jp_work_contenders (tier, node_id, is_leaf, centre_id, contender_count)
      select tier, node_id, is_leaf, centre_id, count(*) over (partition by node_id)
      from (
        select q.*, '
          || each_column(p_tree, 'first_value(x#) over (partition by node_id order by squared, centre_id) as z#') || '
        from (
          select /*+ use_hash(k n c) */ n.tier, n.node_id, n.is_leaf, c.centre_id, '
            || each_column(p_tree, 'c.x#, n.low#, n.high#') || ', '
            || jp_validity.squared_sql(p_tree.dataset, 'n', 'c') || ' as squared
          from jp_work_contenders k
          join ' || p_nodes || ' n on n.tier = k.tier + 1 and n.parent_id = k.node_id
          join ' || p_fit.centres || ' c on c.centre_id = k.centre_id
          where k.tier = :tier and (k.contender_count > 1 or k.tier = 0)
        ) q
      )
      where ' || jp_work.summed('power(x# - ' || c_corner || ', 2d)', p_tree.dataset.dimensions) || ' * '
        || jp_space.c_margin || ' <= '
        || jp_work.summed('power(z# - ' || c_corner || ', 2d)', p_tree.dataset.dimensions);
  end descent_sql;

  -- Selects the boxes that one centre has won, each as its mean, and the points of the leaves that are still in doubt.
  function won_sql(p_fit in jp_lloyd.t_fit, p_tree in t_tree, p_nodes in varchar2) return clob is
  begin
    return '
      select /*+ use_hash(k n c) */ 1 as start_id, k.centre_id, n.row_count as weight, '
        || jp_validity.squared_sql(p_tree.dataset, 'n', 'c') || ' as squared, ' || each_column(p_tree, 'n.x#') || '
      from jp_work_contenders k
      join ' || p_nodes || ' n on n.tier = k.tier and n.node_id = k.node_id
      join ' || p_fit.centres || ' c on c.centre_id = k.centre_id
      where k.contender_count = 1
      union all
      select 1, centre_id, weight, squared, ' || each_column(p_tree, 'x#') || '
      from (
        select d.*, row_number() over (partition by d.point_id order by d.squared, d.centre_id) as place
        from (
          select /*+ ' || jp_work.streaming('p', 'k c') || ' */
            p.*, c.centre_id, ' || jp_validity.squared_sql(p_tree.dataset, 'p', 'c') || ' as squared
          from ' || p_tree.placed || ' p
          join jp_work_contenders k on k.node_id = p.leaf_id
          join ' || p_fit.centres || ' c on c.centre_id = k.centre_id
          where k.is_leaf = 1 and k.contender_count > 1
        ) d
      )
      where place = 1';
  end won_sql;

  procedure converge(p_fit in jp_lloyd.t_fit, p_tree in t_tree, p_amount in binary_double) is
    l_nodes varchar2(128) := tiers_of(p_tree);
    l_descent clob := descent_sql(p_fit, p_tree, l_nodes);
    l_won clob := won_sql(p_fit, p_tree, l_nodes);
  begin
    for l_round in 1 .. jp_lloyd.c_most_rounds loop
      jp_work.refill('jp_work_contenders', 'select 0, 1, 0, centre_id, count(*) over () from ' || p_fit.centres);
      for l_tier in 0 .. c_deepest / c_tier_levels loop
        execute immediate l_descent using l_tier;
        exit when sql%rowcount = 0;
      end loop;
      exit when not jp_lloyd.step(p_fit, l_won, jp_lloyd.c_no_gain, p_amount);
      jp_run.progress(l_round, jp_lloyd.c_most_rounds);
    end loop;
  end converge;

end jp_filtering;
/
