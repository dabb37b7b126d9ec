create or replace package body jp_lcs as

  -- A pair's state has a bit for each character of the query, in words of 59, so that a sum of two fits 64 bits.
  -- Each character of the target is one step, and at the end the bits that are 0 count the LCS.
  c_word_bits constant pls_integer := 59;
  c_ones constant varchar2(20) := '576460752303423487';
  c_every_sixth_bit constant varchar2(20) := '18300341342965825';
  -- The steps that one statement takes.
  c_stride constant pls_integer := 12;
  c_buckets constant pls_integer := 16;

  c_state_columns constant varchar2(200) := 'point_id number(9), neighbour_id number(9), word number(4),
    rounds_left number(4), characters number(9), bits number(18), carries number(9)';

  g_query_counts varchar2(128);
  g_target_counts varchar2(128);
  g_masks varchar2(128);
  g_strides varchar2(128);
  g_results varchar2(128);
  g_target_count number;
  g_has_carries boolean;

  -- Returns a work table of each character, and one of each sequence's length and its characters counted in buckets.
  procedure take_apart(
    p_dataset in jp_dataset_data%rowtype,
    p_points in varchar2,
    p_side in pls_integer,
    p_symbols out varchar2,
    p_counts out varchar2
  ) is
    l_sequences varchar2(4000) := '
      select /*+ no_merge use_hash(p t) */ p.point_id, t.term, length(t.term) as characters
      from ' || p_points || ' p
      join (
        select term_id, term from jp_term_data where dataset_id = ' || p_dataset.dataset_id || '
        union all
        select term_id, term from jp_work_terms where term_id < 0
      ) t on t.term_id = cast(p.x1 as number(9))';
    l_longest pls_integer;
  begin
    execute immediate 'select coalesce(max(characters), 1) from (' || l_sequences || ')' into l_longest;
    p_symbols := jp_work.shaped_table('symbols', p_side, 'point_id number(9), place number(9), symbol number(10)');
    jp_work.refill(p_symbols, '
      select s.point_id, n.place, ascii(substr(s.term, n.place + 1, 1))
      from (' || l_sequences || ') s
      join (select level - 1 as place from dual connect by level <= ' || l_longest || ') n on n.place < s.characters');
    p_counts := jp_work.shaped_table(
      'letters', p_side, 'point_id number(9), characters number(9), ' || jp_work.repeated('c# number(9)', c_buckets)
    );
    jp_work.refill(p_counts, '
      select point_id, count(*), '
        || jp_work.repeated('count(case when mod(symbol, ' || c_buckets || ') + 1 = # then 1 end)', c_buckets) || '
      from ' || p_symbols || '
      group by point_id');
    jp_work.filled(p_counts);
  end take_apart;

  procedure take_both_apart(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2) is
    l_query_symbols varchar2(128);
    l_target_symbols varchar2(128);
    l_longest pls_integer;
  begin
    take_apart(p_dataset, p_targets, 1, l_target_symbols, g_target_counts);
    l_query_symbols := l_target_symbols;
    g_query_counts := g_target_counts;
    if p_queries <> p_targets then
      take_apart(p_dataset, p_queries, 2, l_query_symbols, g_query_counts);
    end if;
    g_masks := jp_work.shaped_table(
      'matches', c_word_bits, 'point_id number(9), word number(4), slot number(18), symbol number(10), mask number(18)'
    );
    jp_work.refill(g_masks, '
      select point_id, word, point_id * 100 + word, symbol,
        sum(cast(power(2, place - word * ' || c_word_bits || ') as number(18)))
      from (select s.*, trunc(place / ' || c_word_bits || ') as word from ' || l_query_symbols || ' s)
      group by point_id, word, symbol');
    jp_work.filled(g_masks);
    g_strides := jp_work.shaped_table(
      'strides', c_stride, 'point_id number(9), stride number(4), ' || jp_work.repeated('s# number(10)', c_stride)
    );
    jp_work.refill(g_strides, '
      select point_id, trunc(place / ' || c_stride || '), '
        || jp_work.repeated('max(case when mod(place, ' || c_stride || ') + 1 = # then symbol end)', c_stride) || '
      from ' || l_target_symbols || '
      group by point_id, trunc(place / ' || to_char(c_stride) || ')');
    jp_work.filled(g_strides);
    execute immediate 'select coalesce(max(characters), 0) from ' || g_query_counts into l_longest;
    g_has_carries := l_longest > c_word_bits;
  end take_both_apart;

  procedure prepare(p_dataset in jp_dataset_data%rowtype, p_queries in varchar2, p_targets in varchar2) is
    l_words number;
    l_characters number;
  begin
    take_both_apart(p_dataset, p_queries, p_targets);
    execute immediate 'select sum(ceil(characters / ' || c_word_bits || ')) from ' || g_query_counts into l_words;
    execute immediate 'select count(*), sum(characters) from ' || g_target_counts into g_target_count, l_characters;
    jp_error.check_limit('steps for lcs, which compares all pairs', l_words * l_characters, g_most_steps);
  end prepare;

  function work return number is
    l_work number;
  begin
    execute immediate
      'select coalesce(sum(ceil(q.characters / ' || c_word_bits || ')), 0)
      from jp_work_askers s
      join ' || g_query_counts || ' q on q.point_id = s.point_id'
      into l_work;
    return l_work * g_target_count;
  end work;

  -- One round. Word w takes the stride that word w - 1 took in the round before, with the carries that it left.
  -- NO_MERGE keeps Oracle from folding the steps into one expression, which would grow fourfold with each.
  function round_sql(p_state in varchar2) return clob is
    c_passed constant varchar2(100) := 'point_id, neighbour_id, word, rounds_left, characters';
    l_masks clob;
    l_aliases varchar2(200) := 't' || jp_work.repeated(' m#', c_stride, null);
    l_sql clob;
    l_sum varchar2(200);
    l_kept varchar2(100);
  begin
    l_sql := '
      select /*+ no_merge ' || jp_work.streaming('p', l_aliases) || ' */
        p.point_id, p.neighbour_id, p.word, p.rounds_left - 1 as rounds_left, p.characters, p.bits, p.carried,
        0 as carries, ' || jp_work.repeated('coalesce(m#.mask, 0) as m#', c_stride) || '
      from (
        select s.*, s.point_id * 100 + s.word as slot, '
          || case
            when g_has_carries then 'lag(s.carries, 1, 0) over (
              partition by s.point_id, s.neighbour_id order by s.word)'
            else '0'
          end || ' as carried
        from ' || p_state || ' s
        where s.rounds_left > 0
      ) p
      left join ' || g_strides || ' t on t.point_id = p.neighbour_id and t.stride = :round_number - p.word'
      || jp_work.repeated(' left join ' || g_masks || ' m# on m#.slot = p.slot and m#.symbol = t.s#', c_stride, null);
    for i in 1 .. c_stride loop
      l_kept := '(bits - bitand(bits, m' || i || '))';
      l_sum := '(bits + bitand(bits, m' || i || ')'
        || case when g_has_carries then ' + sign(bitand(carried, ' || power(2, i) || '))' end || ')';
      l_masks := null;
      for j in i + 1 .. c_stride loop
        l_masks := l_masks || (', m' || j);
      end loop;
      -- The sum OR the kept bits, written with BITAND alone.
      l_sql := 'select /*+ no_merge */ ' || c_passed || ', carried, '
        || l_kept || ' + bitand(' || l_sum || ', ' || c_ones || ' - ' || l_kept || ') as bits, carries'
        || case
          when g_has_carries then ' + case when ' || l_sum || ' > ' || c_ones || ' then ' || power(2, i)
            || ' else 0 end'
        end || ' as carries' || l_masks || ' from (' || l_sql || ')';
    end loop;
    return 'select ' || c_passed || ', bits, carries from (' || l_sql || ')';
  end round_sql;

  -- Fills g_results with the distance of each pair, and the sum of its lengths.
  procedure measure(p_pairs in varchar2) is
    l_state varchar2(128) := jp_work.shaped_table('states', 1, c_state_columns);
    l_next varchar2(128) := jp_work.shaped_table('states', 2, c_state_columns);
    l_spare varchar2(128);
    l_ones varchar2(1000) := 'bitand(bits, ' || c_every_sixth_bit || ')';
    l_unfinished number(18);
    l_round pls_integer := 0;
  begin
    for i in 1 .. 5 loop
      l_ones := l_ones || ' + bitand(trunc(bits / ' || power(2, i) || '), ' || c_every_sixth_bit || ')';
    end loop;
    g_results := jp_work.shaped_table(
      'measured', 1, 'point_id number(9), neighbour_id number(9), characters number(9), distance binary_double'
    );
    l_unfinished := jp_work.added(l_state, '
      select /*+ ' || jp_work.streaming('c', 'a b w') || ' */
        c.point_id,
        c.neighbour_id,
        w.word,
        trunc((a.characters - 1) / ' || c_word_bits || ') + trunc((b.characters - 1) / ' || c_stride || ') + 1,
        a.characters + b.characters,
        ' || c_ones || ',
        0
      from ' || p_pairs || ' c
      join ' || g_query_counts || ' a on a.point_id = c.point_id
      join ' || g_target_counts || ' b on b.point_id = c.neighbour_id
      join (select distinct point_id, word from ' || g_masks || ') w on w.point_id = c.point_id');
    while l_unfinished > 0 loop
      jp_work.clear(l_next);
      execute immediate 'insert into ' || l_next || ' ' || round_sql(l_state) using l_round;
      execute immediate
        'insert into ' || g_results || '
        select point_id, neighbour_id, characters,
          characters - 2 * sum(' || c_word_bits || ' - mod(' || l_ones || ', 63))
        from ' || l_next || '
        where rounds_left = 0
        group by point_id, neighbour_id, characters';
      execute immediate 'select count(*) from ' || l_next || ' where rounds_left > 0' into l_unfinished;
      l_spare := l_state;
      l_state := l_next;
      l_next := l_spare;
      l_round := l_round + 1;
    end loop;
    jp_work.filled(g_results);
  end measure;

  -- A character that one sequence has more often than the other cannot be matched, so the counts bound the distance.
  function found_sql(p_pair_test in varchar2) return clob is
  begin
    jp_work.refill('jp_work_candidates', '
      select /*+ leading(a b) */ a.point_id, b.point_id
      from (
        select /*+ no_merge use_hash(q s) */ q.*, s.radius
        from ' || g_query_counts || ' q
        join jp_work_askers s on s.point_id = q.point_id
      ) a
      cross join ' || g_target_counts || ' b
      where ' || p_pair_test || '
        and ' || jp_work.repeated('abs(a.c# - b.c#)', c_buckets, ' + ') || ' + 0d - a.radius <= 0d');
    measure('jp_work_candidates');
    return '
      select /*+ use_hash(m s) */ m.point_id, m.neighbour_id, m.distance
      from ' || g_results || ' m
      join jp_work_askers s on s.point_id = m.point_id
      where m.distance <= s.radius and m.distance < m.characters';
  end found_sql;

  function distances_sql(
    p_dataset in jp_dataset_data%rowtype,
    p_pairs in varchar2,
    p_left in varchar2,
    p_right in varchar2
  ) return clob is
  begin
    take_both_apart(p_dataset, p_left, p_right);
    measure(p_pairs);
    return 'select point_id, neighbour_id, distance from ' || g_results;
  end distances_sql;

end jp_lcs;
/
