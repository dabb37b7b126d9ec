create or replace package body jp_layout as

  c_neighbours constant pls_integer := 10;
  c_steps constant pls_integer := 60;
  c_first_spread constant binary_double := 3d;
  c_momentum constant binary_double := 0.8d;
  c_repulsion constant binary_double := 0.25d;

  procedure find_neighbours(
    p_run in jp_run_data%rowtype,
    p_dataset in jp_dataset_data%rowtype,
    p_count in pls_integer
  ) is
    l_table varchar2(128);
  begin
    if p_count = p_dataset.point_count and p_run.graph_k >= c_neighbours then
      jp_result.fetch_neighbours(p_run.graph_id, c_neighbours);
    else
      l_table := jp_rows.subset(p_dataset, 'sample', 'select d.point_id from jp_work_drawn d');
      jp_search.nearest(p_dataset, least(c_neighbours, p_count - 1), l_table, l_table);
    end if;
  end find_neighbours;

  -- Each neighbour pulls both ways, and the pulls on a point add up to 1, so that no hub is flung about.
  procedure tie_springs is
  begin
    jp_work.clear('jp_work_products');
    insert into jp_work_products (point_id, other_id, product)
    with pulls as (
      select /*+ use_hash(n a b) */ a.draw as one_end, b.draw as other_end, 1d / sqrt(n.neighbour_rank * 1d) as pull
      from jp_work_neighbours n
      join jp_work_drawn a on a.point_id = n.point_id
      join jp_work_drawn b on b.point_id = n.neighbour_id
    )
    select s.one_end, s.other_end, sum(s.pull) / sum(sum(s.pull)) over (partition by s.one_end)
    from (
      select p.one_end, p.other_end, p.pull from pulls p
      union all
      select p.other_end, p.one_end, p.pull from pulls p
    ) s
    group by s.one_end, s.other_end;
    jp_work.filled('jp_work_products');
  end tie_springs;

  -- Draws are in random order, so the points at ten fixed offsets from each are ten random others.
  -- Repulsion starts low, to let groups pass through each other. Speeds are rounded, or the order
  -- in which forces were added up would grow into another picture.
  procedure move(p_step in pls_integer, p_count in pls_integer) is
    l_offset number(18) := jp_random.next_whole(1000000);
    l_done binary_double := to_binary_double(p_step - 1) / c_steps;
    l_repulsion binary_double := c_repulsion * least(1d, 2d * l_done + 0.05d);
  begin
    insert into jp_work_layout (step, draw, x, y, x_speed, y_speed)
    with places as (select l.draw, l.x, l.y, l.x_speed, l.y_speed from jp_work_layout l where l.step = p_step - 1),
    partners as (
      select s.point_id as draw, s.other_id as other_draw, s.product as pull from jp_work_products s
      union all
      select p.draw, mod(p.draw + mod((l_offset + o.n * 7919) * o.n, p_count - 1), p_count) + 1, null
      from places p
      cross join (select level as n from dual connect by level <= 10) o
    ),
    gaps as (
      select /*+ use_hash(r a b) */ r.draw, r.pull, b.x - a.x as x, b.y - a.y as y
      from partners r
      join places a on a.draw = r.draw
      join places b on b.draw = r.other_draw
    ),
    forces as (
      select f.draw, sum(f.x * f.factor) as x, sum(f.y * f.factor) as y
      from (
        select g.draw, g.x, g.y,
          coalesce(g.pull, -l_repulsion / (0.1d + g.x * g.x + g.y * g.y)) / (1d + g.x * g.x + g.y * g.y) as factor
        from gaps g
      ) f
      group by f.draw
    ),
    moved as (
      select /*+ use_hash(p f) */ p.draw, p.x, p.y,
        floor((p.x_speed * c_momentum + f.x * (1d - l_done)) * 4096d + 0.5d) / 4096d as x_speed,
        floor((p.y_speed * c_momentum + f.y * (1d - l_done)) * 4096d + 0.5d) / 4096d as y_speed
      from places p
      join forces f on f.draw = p.draw
    )
    select p_step, m.draw, m.x + m.x_speed, m.y + m.y_speed, m.x_speed, m.y_speed from moved m;
    delete from jp_work_layout l where l.step < p_step;
    commit;
  end move;

  procedure gather_neighbours(p_run in jp_run_data%rowtype, p_dataset in jp_dataset_data%rowtype, p_seed in number) is
    l_count pls_integer;
  begin
    jp_work.clear('jp_work_layout');
    insert into jp_work_layout (step, draw, x, y, x_speed, y_speed)
    select 0, d.draw,
      floor(coalesce(a.x / nullif(stddev_pop(a.x) over (), 0d), 0d) * c_first_spread * 4096d + 0.5d) / 4096d,
      floor(coalesce(a.y / nullif(stddev_pop(a.y) over (), 0d), 0d) * c_first_spread * 4096d + 0.5d) / 4096d,
      0d,
      0d
    from jp_work_axes a
    join jp_work_drawn d on d.point_id = a.point_id
    where a.step = 0;
    l_count := sql%rowcount;
    jp_work.filled('jp_work_layout');
    find_neighbours(p_run, p_dataset, l_count);
    tie_springs;
    jp_random.seed(p_seed);
    for l_step in 1 .. c_steps loop
      move(l_step, l_count);
    end loop;
    jp_work.refill('jp_work_axes',
      'select 0, d.point_id, l.x, l.y from jp_work_layout l join jp_work_drawn d on d.draw = l.draw');
  end gather_neighbours;

end jp_layout;
/
