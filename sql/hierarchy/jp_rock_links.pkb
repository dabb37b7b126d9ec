create or replace package body jp_rock_links as

  c_word_size constant pls_integer := 48;

  -- A point of several rows is its own neighbour.
  function arcs_sql(p_points in varchar2) return varchar2 is
  begin
    return '
      select point_id, neighbour_id from jp_work_pairs
      union all
      select neighbour_id, point_id from jp_work_pairs
      union all
      select point_id, point_id from ' || p_points || ' where weight > 1';
  end arcs_sql;

  function find_components(p_dataset in jp_dataset_data%rowtype, p_points in varchar2) return number is
    l_pair_count number(18);
  begin
    -- All the neighbours of one point are linked to each other, so an edge from each to the least connects them.
    jp_work.refill('jp_work_edges', '
      with arcs as (' || arcs_sql(p_points) || ')
      select /*+ ' || jp_work.streaming('a', 'l') || ' */ distinct a.neighbour_id, l.least_id
      from arcs a
      join (select point_id, min(neighbour_id) as least_id from arcs group by point_id) l on l.point_id = a.point_id');
    jp_work.filled('jp_work_edges');
    jp_components.find(p_dataset.point_count);

    jp_work.refill('jp_work_rock_points', '
      with
        arcs as (' || arcs_sql(p_points) || '),
        walks as (
          select /*+ ' || jp_work.streaming('a', 'd') || ' */ a.point_id, sum(d.degree) as walk_count
          from arcs a
          join (select point_id, count(*) as degree from arcs group by point_id) d on d.point_id = a.neighbour_id
          group by a.point_id
        ),
        members as (
          select /*+ use_hash(p g w) */
            p.point_id,
            p.weight,
            g.group_id,
            nvl(w.walk_count, 0) as walk_count,
            least(nvl(w.walk_count, 0), count(*) over (partition by g.group_id) - 1) as most_links
          from ' || p_points || ' p
          join jp_work_groups g on g.point_id = p.point_id
          left join walks w on w.point_id = p.point_id
        ),
        totals as (
          select m.*, ceil(sum(m.most_links) over (order by m.group_id) / ' || ceil(g_most_pairs / 2) || ') as stretch
          from members m
        )
      select
        row_number() over (order by point_id),
        point_id,
        weight,
        group_id,
        dense_rank() over (order by stretch),
        walk_count,
        most_links
      from totals');
    jp_work.filled('jp_work_rock_points');
    select max(c.pair_count)
    into l_pair_count
    from (select ceil(sum(p.most_links) / 2) as pair_count from jp_work_rock_points p group by p.component_id) c;
    return l_pair_count;
  end find_components;

  -- With words of one bit, the join in count_links is the plain walk of two steps, which suits a sparse graph.
  function word_size(p_batch in pls_integer) return pls_integer is
    l_word_size pls_integer;
  begin
    select case when sum(c.walk_count) > 2 * sum(c.point_count * c.point_count * c.point_count) / c_word_size
      then c_word_size else 1 end
    into l_word_size
    from (
      select sum(p.walk_count) as walk_count, count(*) as point_count
      from jp_work_rock_points p
      where p.batch_number = p_batch
      group by p.component_id
    ) c;
    return l_word_size;
  end word_size;

  -- Each point's set holds the point itself, which stands for its other rows.
  procedure make_masks(p_batch in pls_integer) is
    l_word_size pls_integer := word_size(p_batch);
  begin
    jp_work.clear('jp_work_rock_masks');
    insert /*+ append */ into jp_work_rock_masks (place, word_number, weight, mask)
    with
      slots as (
        select
          p.point_id,
          p.component_id,
          p.weight,
          row_number() over (partition by p.component_id, p.weight order by p.place) - 1 as slot
        from jp_work_rock_points p
      ),
      words as (select s.*, trunc(s.slot / l_word_size) as word_in_class from slots s),
      bits as (
        select
          w.point_id,
          w.weight,
          dense_rank() over (order by w.component_id, w.weight, w.word_in_class) as word_number,
          cast(power(2, mod(w.slot, l_word_size)) as number(18)) as bit_value
        from words w
      ),
      arcs as (
        select e.point_id, e.neighbour_id from jp_work_pairs e
        union all
        select e.neighbour_id, e.point_id from jp_work_pairs e
        union all
        select p.point_id, p.point_id from jp_work_rock_points p
      )
    select /*+ leading(a p b) use_hash(p b) swap_join_inputs(p) swap_join_inputs(b) */
      p.place, b.word_number, b.weight, sum(b.bit_value)
    from arcs a
    join jp_work_rock_points p on p.point_id = a.point_id
    join bits b on b.point_id = a.neighbour_id
    where p.batch_number = p_batch
    group by p.place, b.word_number, b.weight;
    jp_work.filled('jp_work_rock_masks');
  end make_masks;

  -- Two neighbours find themselves in both sets, so 2 comes off their count.
  -- Bits are added in pairs, fours and bytes, and the bytes by a remainder.
  -- The constants are 55.., 33.. and 0F.. in hex.
  procedure count_links(p_batch in pls_integer) is
  begin
    make_masks(p_batch);
    jp_work.clear('jp_work_rock_links');
    insert /*+ append */ into jp_work_rock_links (place, other_place, link_count)
    with
      in_twos as (
        select /*+ no_merge use_hash(a b) */
          a.place,
          b.place as other_place,
          a.weight,
          bitand(a.mask, b.mask) - bitand(trunc(bitand(a.mask, b.mask) / 2), 93824992236885) as counts
        from jp_work_rock_masks a
        join jp_work_rock_masks b on b.word_number = a.word_number
        where a.place < b.place and bitand(a.mask, b.mask) > 0
      ),
      in_fours as (
        select /*+ no_merge */
          t.place,
          t.other_place,
          t.weight,
          bitand(t.counts, 56294995342131) + bitand(trunc(t.counts / 4), 56294995342131) as counts
        from in_twos t
      ),
      terms as (
        select
          f.place, f.other_place, f.weight * mod(bitand(f.counts + trunc(f.counts / 16), 16557351571215), 255) as shared
        from in_fours f
        union all
        select /*+ use_hash(e a b) */ a.place, b.place, -2
        from jp_work_pairs e
        join jp_work_rock_points a on a.point_id = e.point_id
        join jp_work_rock_points b on b.point_id = e.neighbour_id
        where a.batch_number = p_batch and b.batch_number = p_batch
      ),
      totals as (
        select t.place, t.other_place, sum(t.shared) as shared from terms t group by t.place, t.other_place
      )
    select /*+ leading(t a b) use_hash(a b) swap_join_inputs(a) swap_join_inputs(b) */
      t.place, t.other_place, cast(t.shared as binary_double) * a.weight * b.weight
    from totals t
    join jp_work_rock_points a on a.place = t.place
    join jp_work_rock_points b on b.place = t.other_place
    where t.shared > 0;
    commit;
  end count_links;

end jp_rock_links;
/
