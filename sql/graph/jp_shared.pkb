create or replace package body jp_shared as

  -- A list is held as bit masks over words of 59 slots, the most that fit in number(18).
  -- Near points have near slots, so a list takes few words, and two lists meet in a few BITANDs.
  -- The statements spell the number out, because a division by a literal can be planned as whole-number work.
  c_word_size constant pls_integer := 59;

  c_ordering_hops constant pls_integer := 3;

  -- For lists that came with no order. Each point takes the least hash within a few hops of it, so points
  -- that take the same one are near each other. A point with no list of its own comes last.
  procedure order_by_graph is
    l_hash varchar2(4000) := jp_random.hash_sql('n.neighbour_id', 0);
    l_marks clob := '
      select n.point_id, min(' || l_hash || ') as mark, 0 as finer_mark from jp_work_neighbours n group by n.point_id';
  begin
    for hop in 2 .. c_ordering_hops loop
      l_marks := '
        select /*+ ' || jp_work.streaming('n', 'm') || ' */ n.point_id, min(m.mark) as mark, max(m.mark) as finer_mark
        from jp_work_neighbours n
        join (' || l_marks || ') m on m.point_id = n.neighbour_id
        group by n.point_id';
    end loop;
    jp_work.refill('jp_work_slots', '
      select p.point_id, row_number() over (order by m.mark, m.finer_mark, p.point_id) - 1
      from (select point_id from jp_work_neighbours union select neighbour_id from jp_work_neighbours) p
      left join (' || l_marks || ') m on m.point_id = p.point_id');
  end order_by_graph;

  -- Returns how many neighbours found slots for both their points.
  function copy_as_slots return number is
    l_count number(18);
  begin
    jp_work.clear('jp_work_slot_pairs');
    insert /*+ append */ into jp_work_slot_pairs (slot, neighbour_slot)
    select /*+ leading(n a b) use_hash(a b) swap_join_inputs(a) swap_join_inputs(b) */ a.slot, b.slot
    from jp_work_neighbours n
    join jp_work_slots a on a.point_id = n.point_id
    join jp_work_slots b on b.point_id = n.neighbour_id;
    l_count := sql%rowcount;
    commit;
    return l_count;
  end copy_as_slots;

  procedure list_bits is
  begin
    jp_work.clear('jp_work_bits');
    insert into jp_work_bits (bit_number, bit_value)
    select level - 1, power(2, level - 1) from dual connect by level <= c_word_size;
    commit;
  end list_bits;

  -- Each mask also holds the list's own point. Two linked points then always meet in some word,
  -- so no outer join is needed for those that share nothing.
  procedure add_masks(p_low in pls_integer, p_high in pls_integer) is
  begin
    insert /*+ append */ into jp_work_masks (slot, word_number, mask)
    select /*+ leading(p b) use_hash(b) swap_join_inputs(b) */ p.slot, p.word_number, sum(b.bit_value)
    from (
      select n.slot, trunc(n.neighbour_slot / 59) as word_number, mod(n.neighbour_slot, 59) as bit_number
      from jp_work_slot_pairs n
      where n.slot >= p_low and n.slot < p_high
      union all
      select s.slot, trunc(s.slot / 59), mod(s.slot, 59) from jp_work_slots s where s.slot >= p_low and s.slot < p_high
    ) p
    join jp_work_bits b on b.bit_number = p.bit_number
    group by p.slot, p.word_number;
    commit;
  end add_masks;

  -- Bits are counted in groups of three, then of six, and those are added by a remainder (HAKMEM, item 169).
  -- The three constants are 333.., 111.. and 0707.. in octal. One sum serves for two: a mutual pair adds 100,000 to it.
  procedure add_links(p_low in pls_integer, p_high in pls_integer) is
  begin
    insert /*+ append */ into jp_work_links (point_id, neighbour_id, shared)
    with
      onward as (
        select n.slot, n.neighbour_slot
        from jp_work_slot_pairs n
        where n.slot >= p_low and n.slot < p_high and n.slot < n.neighbour_slot
      ),
      own_masks as (
        select /*+ leading(m b) use_hash(b) swap_join_inputs(b) */
          m.slot, m.word_number, m.mask,
          case when m.word_number = trunc(m.slot / 59) then b.bit_value else 0 end as own_bit
        from jp_work_masks m
        join jp_work_bits b on b.bit_number = mod(m.slot, 59)
        where m.slot >= p_low and m.slot < p_high
      ),
      near_words as (select distinct a.word_number from own_masks a),
      near_slots as (
        select s.point_id, s.slot
        from jp_work_slots s
        where s.slot >= p_low and trunc(s.slot / 59) in (select /*+ hash_sj */ w.word_number from near_words w)
      ),
      their_masks as (
        select m.slot, m.word_number, m.mask
        from jp_work_masks m
        where m.slot > p_low and trunc(m.slot / 59) in (select /*+ hash_sj */ w.word_number from near_words w)
      ),
      common as (
        select /*+ no_merge leading(o a b) use_hash(a b) swap_join_inputs(a) swap_join_inputs(b) */
          o.slot, o.neighbour_slot, bitand(a.mask, b.mask) as bits, sign(bitand(a.own_bit, b.mask)) as is_mutual
        from onward o
        join own_masks a on a.slot = o.slot
        join their_masks b on b.slot = o.neighbour_slot and b.word_number = a.word_number
      ),
      in_threes as (
        select /*+ no_merge */
          c.slot, c.neighbour_slot, c.is_mutual,
          c.bits
            - bitand(trunc(c.bits / 2), 494109216260077275)
            - bitand(trunc(c.bits / 4), 164703072086692425) as counts
        from common c
      ),
      counted as (
        select /*+ no_merge */
          t.slot, t.neighbour_slot,
          sum(mod(bitand(t.counts + trunc(t.counts / 8), 128102389400760775), 63) + 100000 * t.is_mutual) as total
        from in_threes t
        group by t.slot, t.neighbour_slot
      )
    select /*+ leading(c a b) use_hash(a b) swap_join_inputs(a) swap_join_inputs(b) */
      least(a.point_id, b.point_id), greatest(a.point_id, b.point_id), c.total - 100002
    from counted c
    join near_slots a on a.slot = c.slot
    join near_slots b on b.slot = c.neighbour_slot
    where c.total > 100000;
    commit;
  end add_links;

  procedure count_links is
    l_neighbour_count number(18);
    l_slot_count pls_integer;
    l_batch_count pls_integer;
    l_size pls_integer;
    l_word_count number(18);
  begin
    select count(*) into l_neighbour_count from jp_work_neighbours;
    -- Any order gives the same links, so one that a search left behind is used if it covers these lists.
    if copy_as_slots < l_neighbour_count then
      order_by_graph;
      l_neighbour_count := copy_as_slots;
    end if;
    select count(*) into l_slot_count from jp_work_slots;
    -- Small batches keep their hash tables in the cache, but each is another pass over the work tables.
    l_batch_count := ceil(l_neighbour_count / jp_search.g_batch_rows);
    l_batch_count := greatest(l_batch_count, least(16, ceil(4 * l_neighbour_count / jp_search.g_batch_rows)));
    l_size := ceil(l_slot_count / greatest(l_batch_count, 1));

    list_bits;
    jp_work.clear('jp_work_masks');
    for batch in 1 .. l_batch_count loop
      add_masks((batch - 1) * l_size, batch * l_size);
    end loop;
    select count(*) into l_word_count from jp_work_masks;
    jp_run.figure('mask words', l_word_count);

    jp_work.clear('jp_work_links');
    for batch in 1 .. l_batch_count loop
      add_links((batch - 1) * l_size, batch * l_size);
      jp_run.progress(batch, l_batch_count);
    end loop;
    jp_work.clear('jp_work_slot_pairs');
    jp_work.clear('jp_work_masks');
    jp_work.filled('jp_work_links');
  end count_links;

end jp_shared;
/
