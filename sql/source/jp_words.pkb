create or replace package body jp_words as

  c_longest_text constant pls_integer := 200000;
  c_marks constant varchar2(200) := to_char(unistr(
    '\0300-\036F\0483-\0489\0591-\05BD\05BF\05C1\05C2\05C4\05C5\05C7\0610-\061A\064B-\065F\0670\0900-\0963\0966-\0DF3'
  ));
  c_unspaced constant varchar2(200) := '[' || to_char(unistr(
    '\0E01-\0EDF\1000-\109F\1780-\17D3\3041-\30FA\30FC-\30FF\3400-\9FFF\F900-\FAFF'
  )) || ']';

  -- Finding the nth word of a text takes time in proportion to its length. So texts are cut into pieces that
  -- each own the words starting in 64 characters, and carry one character before those and 40 after.
  procedure cut_into_pieces(p_texts in varchar2) is
    l_longest number;
  begin
    execute immediate 'select coalesce(max(length(content)), 1) from ' || p_texts into l_longest;
    jp_error.check_limit('characters in one text', l_longest, c_longest_text);
    execute immediate
      'insert into jp_work_pieces (row_order, letters, unspaced)
      select
        p.row_order,
        regexp_replace(p.piece, ''' || c_unspaced || '|[^[:alnum:]_' || c_marks || ']'', '' '') || '' '',
        case when regexp_like(p.piece, ''' || c_unspaced || ''') then p.piece end
      from (
        select /*+ no_merge */
          t.row_order,
          case when n.skipped = 0 then '' '' end || to_char(substr(t.content, greatest(n.skipped, 1), 105)) as piece
        from (select /*+ no_merge */ row_order, content, length(content) as characters from ' || p_texts || ') t
        join (select (level - 1) * 64 as skipped from dual connect by level <= :pieces) n on n.skipped < t.characters
      ) p'
      using ceil(l_longest / 64);
    jp_work.filled('jp_work_pieces');
  end cut_into_pieces;

  procedure count_words is
  begin
    execute immediate
      'insert into jp_work_row_terms (row_order, feature_number, term, repeats)
      with places as (select level + 1 as place from dual connect by level <= 64)
      select w.row_order, 1, w.word, count(*)
      from (
        select /*+ no_merge */
          p.row_order,
          lower(compose(substr(p.letters, n.place, least(instr(p.letters, '' '', n.place) - n.place, 40)))) as word
        from (select /*+ no_merge */ row_order, letters, length(letters) as characters from jp_work_pieces) p
        join places n on n.place < p.characters
        where substr(p.letters, n.place - 1, 1) = '' '' and substr(p.letters, n.place, 1) <> '' ''
        union all
        select p.row_order, substr(p.unspaced, n.place, 2)
        from jp_work_pieces p
        cross join places n
        where p.unspaced is not null and regexp_like(substr(p.unspaced, n.place, 2), ''' || c_unspaced || '{2}'')
      ) w
      where length(w.word) >= 2
      group by w.row_order, w.word';
    jp_work.filled('jp_work_row_terms');
  end count_words;

  procedure split(p_texts in varchar2) is
  begin
    jp_work.clear('jp_work_pieces');
    jp_work.clear('jp_work_row_terms');
    cut_into_pieces(p_texts);
    count_words;
  end split;

end jp_words;
/
