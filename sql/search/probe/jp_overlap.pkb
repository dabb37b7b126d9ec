create or replace package body jp_overlap as

  -- An entry is one item of a point. total is the sum of the point's squared amounts, which for a set is its size,
  -- and rest is that sum from this item on. A band is the entries of one item that have much the same total and rest.
  c_entry_columns constant varchar2(200) := 'point_id number(9), term_rank number(9), amount binary_double,
    total binary_double, rest binary_double, band number(18)';
  c_word_bits constant pls_integer := 19;
  c_odd_octal_digits constant varchar2(20) := '16012798675095096';

  -- More than the error of rounded weights.
  c_margin constant varchar2(10) := '0.9999d';

  -- What a pair costs in a scan, in meetings through an index.
  c_set_scan_cost constant number := 0.5;
  c_text_scan_cost constant number := 8;
  -- In a scan of texts, this many of the commonest words are columns.
  c_head_words constant pls_integer := 96;

  type t_route is record (probes varchar2(4000), entries varchar2(128), work number);

  g_dataset jp_dataset_data%rowtype;
  g_query_points varchar2(128);
  g_target_points varchar2(128);
  g_query_entries varchar2(128);
  g_target_entries varchar2(128);
  g_query_signatures varchar2(128);
  g_target_signatures varchar2(128);
  g_target_count number;
  -- Texts pass over the common words that can add up to this share of the similarity wanted. The words that were
  -- read then rule out most candidates, and the rest are measured in full, which costs more the longer they are.
  g_unread_share varchar2(40);
  g_mean_size number;
  g_query_heads varchar2(128);
  g_target_heads varchar2(128);
  g_word_count pls_integer;
  g_words_in_sum pls_integer;
  g_signatures_are_exact boolean;

  -- The distance, given the sum of the products of two points' amounts. Equal fractions give equal doubles.
  function distance_sql(p_shared in clob, p_left in varchar2, p_right in varchar2) return clob is
    l_sum varchar2(100) := '(' || p_left || ' + ' || p_right || ')';
  begin
    if g_dataset.metric = 'jaccard' then
      return '((' || l_sum || ' - 2d * ' || p_shared || ') / (' || l_sum || ' - ' || p_shared || '))';
    elsif g_dataset.metric = 'cosine' then
      return 'greatest(1d - sqrt(' || p_shared || ' * ' || p_shared || '
        / (' || p_left || ' * ' || p_right || ')), 0d)';
    end if;
    -- Dice's distance is also the share of columns that differ, between rows with no gaps.
    return '((' || l_sum || ' - 2d * ' || p_shared || ') / ' || l_sum || ')';
  end distance_sql;

  -- A little under what two points must share to be within the radius. p_wanted is 1 - radius.
  function needed_sql(p_wanted in varchar2, p_left in varchar2, p_right in varchar2) return varchar2 is
    l_sum varchar2(100) := '(' || p_left || ' + ' || p_right || ')';
  begin
    return p_wanted || ' * ' || case g_dataset.metric
      when 'jaccard' then l_sum
      when 'dice' then l_sum
      when 'cosine' then 'sqrt(' || p_left || ' * ' || p_right || ')'
      when 'hamming' then '(' || l_sum || ' - ' || g_dataset.dimensions || 'd)'
    end;
  end needed_sql;

  function asked_sql return varchar2 is
  begin
    return '(select point_id, radius, greatest(1d - radius, 0d) * ' || c_margin
      || case g_dataset.metric when 'jaccard' then ' / greatest(2d - radius, 1d)' when 'dice' then ' / 2d' end
      || ' as wanted from jp_work_askers)';
  end asked_sql;

  function indexed(p_points in varchar2, p_side in pls_integer) return varchar2 is
    l_entries varchar2(128) := jp_work.shaped_table('entries', p_side, c_entry_columns);
  begin
    -- An item that no target has comes first, and counts only toward the total.
    jp_work.refill(l_entries, '
      select point_id, term_rank, amount, total, rest, term_rank * 1000000000 + '
        || case g_dataset.kind
          when 'text' then 'cast(ceil(sqrt(rest / total) * 16d) as number(9))'
          else 'cast(total * ' || jp_sets.c_most_items || 'd + rest as number(9))'
        end || '
      from (
        select /*+ use_hash(i r) */
          i.point_id,
          r.term_rank,
          i.amount,
          sum(i.amount * i.amount) over (partition by i.point_id) as total,
          sum(i.amount * i.amount) over (
            partition by i.point_id order by r.term_rank nulls last rows unbounded preceding
          ) as rest
        from (' || jp_sets.items_sql(g_dataset, p_points) || ') i
        left join jp_work_term_ranks r on r.term_id = i.term_id
      )
      where term_rank is not null');
    jp_work.filled(l_entries);
    return l_entries;
  end indexed;

  -- A signature has a bit for each item, or for several if there are too many; spill counts the items beyond one
  -- to a bit. See common_bits_sql for why a word's bits are 3 places apart.
  function signed(p_entries in varchar2, p_side in pls_integer) return varchar2 is
    l_signatures varchar2(128) := jp_work.shaped_table(
      'signatures_' || p_side,
      g_word_count,
      'point_id number(9), total binary_double, spill number(9), ' || jp_work.repeated('s# number(18)', g_word_count)
    );
  begin
    jp_work.refill(l_signatures, '
      select point_id, total, sum(item_count) - count(*), '
        || jp_work.repeated('sum(case when word = # then bit_value else 0 end)', g_word_count) || '
      from (
        select /*+ use_hash(e r) */ e.point_id, e.total, r.word, r.bit_value, count(*) as item_count
        from ' || p_entries || ' e
        join jp_work_term_ranks r on r.term_rank = e.term_rank
        group by e.point_id, e.total, r.word, r.bit_value
      )
      group by point_id, total');
    jp_work.filled(l_signatures);
    return l_signatures;
  end signed;

  procedure rank_terms is
    l_items clob := jp_sets.items_sql(g_dataset, g_target_points);
    l_term_count number;
    l_bits pls_integer;
  begin
    execute immediate 'select count(*) from ' || g_target_points into g_target_count;
    jp_work.clear('jp_work_term_ranks');
    execute immediate
      'insert into jp_work_term_ranks (term_id, term_rank, point_count)
      select term_id, row_number() over (order by count(*) desc, term_id), count(*)
      from (' || l_items || ')
      group by term_id';
    select count(*), coalesce(sum(r.point_count), 0) into l_term_count, g_mean_size from jp_work_term_ranks r;
    g_mean_size := greatest(6, g_mean_size / greatest(g_target_count, 1));
    g_unread_share := jp_format.literal(round(least(0.6, 1.7 / sqrt(g_mean_size)), 1));
    if g_dataset.kind <> 'text' then
      g_signatures_are_exact := l_term_count <= least(30 * g_mean_size, 2100);
      g_word_count := case
        when g_signatures_are_exact then greatest(1, ceil(l_term_count / c_word_bits))
        else least(ceil(g_mean_size * 10 / c_word_bits), 40)
      end;
      l_bits := c_word_bits * g_word_count;
      update jp_work_term_ranks r
      set r.word = mod(r.term_rank, g_word_count) + 1,
        r.bit_value = power(8, trunc(mod(r.term_rank, l_bits) / g_word_count));
    end if;
    jp_work.filled('jp_work_term_ranks');
  end rank_terms;

  procedure index_both(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2) is
  begin
    g_dataset := p_dataset;
    g_query_points := p_queries;
    g_target_points := p_targets;
    rank_terms;
    g_target_entries := indexed(p_targets, 1);
    g_query_entries := case when p_queries = p_targets then g_target_entries else indexed(p_queries, 2) end;
  end index_both;

  procedure prepare(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2) is
    l_largest number;
    l_smallest number;
  begin
    index_both(p_dataset, p_queries, p_targets);
    jp_work.refill('jp_work_bands', '
      select band, term_rank, max(total), max(rest), count(*)
      from ' || g_target_entries || '
      group by band, term_rank');
    jp_work.filled('jp_work_bands');
    g_target_heads := null;
    if p_dataset.kind <> 'text' then
      g_target_signatures := signed(g_target_entries, 1);
      g_query_signatures :=
        case when p_queries = p_targets then g_target_signatures else signed(g_query_entries, 2) end;
      execute immediate
        'select cast(max(total) as number), cast(min(total) as number)
        from (select total from ' || g_target_signatures || ' union all select total from ' || g_query_signatures || ')'
        into l_largest, l_smallest;
      g_words_in_sum := case when l_largest < 63 then 7 else 3 end;
      if p_dataset.metric = 'hamming' and l_smallest < p_dataset.dimensions then
        g_signatures_are_exact := false;
      end if;
    end if;
    if p_dataset.kind = 'categories' then
      jp_pigeonhole.prepare(p_dataset, p_queries, p_targets);
    end if;
  end prepare;

  -- Selects, for each entry of an asked query, the bands in which a first common item would leave enough.
  function probes_sql return varchar2 is
  begin
    return '
      select /*+ no_merge ' || jp_work.streaming('e', 's g') || ' */
        e.point_id, e.amount, e.total, g.band, g.point_count
      from ' || g_query_entries || ' e
      join ' || asked_sql || ' s on s.point_id = e.point_id
      join jp_work_bands g on g.term_rank = e.term_rank
      where ' || case g_dataset.kind
        when 'text' then 'sqrt(e.rest * g.rest) >= ' || g_unread_share || ' * '
        else 'least(e.rest, g.rest) >= '
      end || needed_sql('s.wanted', 'e.total', 'g.total');
  end probes_sql;

  -- The cheapest way to meet every pair within the radius. Dense sets and long texts meet in so many lists
  -- that it can cost less to compare each pair once, and then there are no probes.
  function route_for(p_radius in binary_double) return t_route is
    l_route t_route;

    procedure consider(p_probes in varchar2, p_entries in varchar2) is
      l_work number;
    begin
      execute immediate 'select coalesce(sum(point_count), 0) from (' || p_probes || ')' into l_work;
      if l_work < l_route.work then
        l_route.probes := p_probes;
        l_route.entries := p_entries;
        l_route.work := l_work;
      end if;
    end consider;
  begin
    select count(*) * g_target_count into l_route.work from jp_work_askers s;
    l_route.work := l_route.work * case g_dataset.kind when 'text' then c_text_scan_cost else c_set_scan_cost end;
    consider(probes_sql, g_target_entries);
    if g_dataset.kind = 'categories' and jp_pigeonhole.has_cut(p_radius) then
      consider(jp_pigeonhole.probes_sql, jp_pigeonhole.entries);
    end if;
    return l_route;
  end route_for;

  function work(p_radius in binary_double) return number is
    l_route t_route := route_for(p_radius);
  begin
    return l_route.work;
  end work;

  -- Selects point_id, neighbour_id and distance for those of the pairs that have an item in common.
  function measured_sql(p_pairs in varchar2) return clob is
  begin
    if g_dataset.kind = 'categories' then
      return '
        select /*+ no_merge ' || jp_work.streaming('c', 'a b') || ' */
          c.point_id, c.neighbour_id, ' || jp_metric.distance_sql(g_dataset, 'a', 'b') || ' as distance
        from ' || p_pairs || ' c
        join ' || g_query_points || ' a on a.point_id = c.point_id
        join ' || g_target_points || ' b on b.point_id = c.neighbour_id';
    end if;
    return '
      select /*+ no_merge ' || jp_work.streaming('c', 'a b') || ' */
        c.point_id,
        c.neighbour_id,
        ' || distance_sql('sum(a.amount * b.amount)', 'max(a.total)', 'max(b.total)') || ' as distance
      from ' || p_pairs || ' c
      join ' || g_query_entries || ' a on a.point_id = c.point_id
      join ' || g_target_entries || ' b on b.point_id = c.neighbour_id and b.term_rank = a.term_rank
      group by c.point_id, c.neighbour_id';
  end measured_sql;

  function near_sql(p_measured in clob) return clob is
  begin
    return '
      select /*+ ' || jp_work.streaming('m', 's') || ' */ m.point_id, m.neighbour_id, m.distance
      from (' || p_measured || ') m
      join jp_work_askers s on s.point_id = m.point_id
      where m.distance <= s.radius and m.distance < 1d';
  end near_sql;

  function verified_sql(p_candidates in clob) return clob is
  begin
    jp_work.refill('jp_work_candidates', p_candidates);
    return near_sql(measured_sql('jp_work_candidates'));
  end verified_sql;

  function heads_of(p_entries in varchar2, p_side in pls_integer) return varchar2 is
    l_heads varchar2(128) := jp_work.shaped_table(
      'heads_' || p_side,
      c_head_words,
      'point_id number(9), total binary_double, ' || jp_work.repeated('h# binary_double', c_head_words)
    );
  begin
    jp_work.refill(l_heads, '
      select point_id, total,
        ' || jp_work.repeated('max(case when term_rank = # then amount else 0d end)', c_head_words) || '
      from ' || p_entries || '
      group by point_id, total');
    jp_work.filled(l_heads);
    return l_heads;
  end heads_of;

  -- Long texts nearly all share the commonest words, which cost less as columns than through the index.
  function scanned_texts_sql(p_pair_test in varchar2) return clob is
  begin
    if g_target_heads is null then
      g_target_heads := heads_of(g_target_entries, 1);
      g_query_heads :=
        case when g_query_points = g_target_points then g_target_heads else heads_of(g_query_entries, 2) end;
    end if;
    return near_sql('
      select /*+ no_merge ' || jp_work.streaming('h', 't') || ' */ h.point_id, h.neighbour_id,
        ' || distance_sql('(h.shared + coalesce(t.shared, 0d))', 'h.total', 'h.other_total') || ' as distance
      from (
        select /*+ no_merge leading(b a) */ a.point_id, b.point_id as neighbour_id, a.total, b.total as other_total,
          ' || jp_work.summed('a.h# * b.h#', c_head_words) || ' as shared
        from ' || g_target_heads || ' b
        cross join (
          select /*+ no_merge use_hash(q s) */ q.*
          from ' || g_query_heads || ' q
          join jp_work_askers s on s.point_id = q.point_id
        ) a
        where ' || p_pair_test || '
      ) h
      left join (
        select /*+ no_merge ' || jp_work.streaming('a', 's b') || ' */
          a.point_id, b.point_id as neighbour_id, sum(a.amount * b.amount) as shared
        from ' || g_query_entries || ' a
        join jp_work_askers s on s.point_id = a.point_id
        join ' || g_target_entries || ' b on b.term_rank = a.term_rank
        where a.term_rank > ' || to_char(c_head_words) || '
        group by a.point_id, b.point_id
      ) t on t.point_id = h.point_id and t.neighbour_id = h.neighbour_id');
  end scanned_texts_sql;

  function texts_sql(p_pair_test in varchar2, p_radius in binary_double) return clob is
    l_hint varchar2(200) := '/*+ no_merge ' || jp_work.streaming('a', 'b') || ' */';
    l_products varchar2(4000) := '
      from (' || probes_sql || ') a
      join ' || g_target_entries || ' b on b.band = a.band
      where ' || p_pair_test || '
      group by a.point_id, b.point_id';
    l_route t_route;
  begin
    if g_mean_size > c_text_scan_cost * 2 then
      l_route := route_for(p_radius);
      if l_route.probes is null then
        return scanned_texts_sql(p_pair_test);
      end if;
    end if;
    -- At this radius every word is read.
    if p_radius >= 1d then
      return near_sql('select ' || l_hint || ' a.point_id, b.point_id as neighbour_id, '
        || distance_sql('sum(a.amount * b.amount)', 'max(a.total)', 'max(b.total)') || ' as distance' || l_products);
    end if;
    return verified_sql('
      select /*+ ' || jp_work.streaming('m', 's') || ' */ m.point_id, m.neighbour_id
      from (
        select ' || l_hint || ' a.point_id, b.point_id as neighbour_id, sum(a.amount * b.amount) as shared'
          || l_products || '
      ) m
      join ' || asked_sql || ' s on s.point_id = m.point_id
      where m.shared >= (1d - ' || g_unread_share || ') * s.wanted * '
        || jp_format.literal(jp_sets.c_text_length * jp_sets.c_text_length));
  end texts_sql;

  -- The bits that two signatures share. Oracle 19c cannot count bits, but up to 7 words add with no carry between
  -- their octal digits, and once the odd digits are moved up a place, the remainder by 63 is the sum of all digits.
  function common_bits_sql return clob is
    l_sum varchar2(400);
    l_sql clob;
  begin
    for i in 1 .. g_word_count loop
      l_sum := l_sum || case when l_sum is not null then ' + ' end || 'bitand(a.s' || i || ', b.s' || i || ')';
      if mod(i, g_words_in_sum) = 0 or i = g_word_count then
        l_sql := l_sql || (case when i > g_words_in_sum then ' + ' end
          || 'mod((' || l_sum || ') + 7 * bitand(' || l_sum || ', ' || c_odd_octal_digits || '), 63)');
        l_sum := null;
      end if;
    end loop;
    return '(' || l_sql || ')';
  end common_bits_sql;

  function sets_sql(p_pair_test in varchar2, p_radius in binary_double) return clob is
    l_asked varchar2(4000) := '(
      select /*+ no_merge use_hash(g s) */ g.*, s.wanted
      from ' || g_query_signatures || ' g
      join ' || asked_sql || ' s on s.point_id = g.point_id
    )';
    l_compared clob := 'a.point_id, b.point_id as neighbour_id, a.total, b.total as other_total, a.wanted, '
      || common_bits_sql || case when not g_signatures_are_exact then ' + least(a.spill, b.spill)' end || ' as shared';
    l_route t_route := route_for(p_radius);
    l_scans boolean := l_route.probes is null;
    l_passed clob;
  begin
    if l_scans then
      l_compared := '/*+ no_merge leading(b a) */ ' || l_compared || '
        from ' || g_target_signatures || ' b
        cross join ' || l_asked || ' a';
    else
      l_compared := '/*+ no_merge ' || jp_work.streaming('p', 'a b') || ' */ ' || l_compared || '
        from (' || l_route.probes || ') p
        join ' || l_asked || ' a on a.point_id = p.point_id
        join (
          select /*+ no_merge ' || jp_work.streaming('e', 'g') || ' */ e.band, g.*
          from ' || l_route.entries || ' e
          join ' || g_target_signatures || ' g on g.point_id = e.point_id
        ) b on b.band = p.band';
    end if;
    l_passed := ' from (select ' || l_compared || ' where ' || p_pair_test || ')
      where shared > 0 and shared >= ' || needed_sql('wanted', 'total', 'other_total');
    if not g_signatures_are_exact then
      return verified_sql('select distinct point_id, neighbour_id' || l_passed);
    end if;
    return near_sql('select /*+ no_merge */ ' || case when not l_scans then 'distinct ' end
      || 'point_id, neighbour_id, ' || distance_sql('shared', 'total', 'other_total') || ' as distance' || l_passed);
  end sets_sql;

  function found_sql(p_pair_test in varchar2, p_radius in binary_double) return clob is
  begin
    if g_dataset.kind = 'text' then
      return texts_sql(p_pair_test, p_radius);
    end if;
    return sets_sql(p_pair_test, p_radius);
  end found_sql;

  function distances_sql(
    p_dataset in jp_dataset_data%rowtype,
    p_pairs in varchar2,
    p_left in varchar2,
    p_right in varchar2
  ) return clob is
  begin
    index_both(p_dataset, p_left, p_right);
    return '
      select p.point_id, p.neighbour_id, coalesce(m.distance, 1d) as distance
      from ' || p_pairs || ' p
      left join (' || measured_sql(p_pairs) || ') m on m.point_id = p.point_id and m.neighbour_id = p.neighbour_id';
  end distances_sql;

end jp_overlap;
/
