create or replace package body jp_vocabulary as

  procedure learn(p_dataset_id in pls_integer, p_documents in number default null) is
    l_documents binary_double := p_documents;
  begin
    jp_work.clear('jp_work_terms');
    insert into jp_work_terms (term_id, feature_number, term, row_count, weight)
    select
      row_number() over (order by c.feature_number, c.term),
      c.feature_number,
      c.term,
      count(*),
      coalesce(ln((1d + l_documents) / (1d + count(*))) + 1d, 1d)
    from jp_work_row_terms c
    group by c.feature_number, c.term;
    insert into jp_term_data (dataset_id, term_id, feature_number, term, row_count, weight)
    select p_dataset_id, t.term_id, t.feature_number, t.term, t.row_count, t.weight from jp_work_terms t;
    jp_work.filled('jp_work_terms');
  end learn;

  procedure look_up(p_dataset in jp_dataset_data%rowtype) is
    l_unseen_weight binary_double :=
      case when p_dataset.kind = 'text' then ln(1d + p_dataset.row_count) + 1d else 1d end;
  begin
    jp_work.clear('jp_work_terms');
    insert into jp_work_terms (term_id, feature_number, term, row_count, weight)
    select /*+ use_hash(c t) */
      coalesce(t.term_id, -row_number() over (order by c.feature_number, c.term)),
      c.feature_number,
      c.term,
      coalesce(t.row_count, 0),
      coalesce(t.weight, l_unseen_weight)
    from (select distinct w.feature_number, w.term from jp_work_row_terms w) c
    left join jp_term_data t
      on t.dataset_id = p_dataset.dataset_id and t.feature_number = c.feature_number and t.term = c.term;
    jp_work.filled('jp_work_terms');
  end look_up;

end jp_vocabulary;
/
