create or replace package body jp_agreement as

  -- Over the parts of a partition: their pairs of rows, and the sum of size times its logarithm.
  type t_sums is record (pair_count binary_double, size_logs binary_double);

  procedure match_classes(
    p_run in jp_run_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_class in jp_table.t_column
  ) is
    l_row_count number(18);
    l_ambiguous pls_integer;
  begin
    if p_class.family not in ('number', 'text') then
      jp_error.fail(jp_error.c_wrong_kind, 'column ' || p_class.column_name || ' is ' || p_class.declared_type
        || '; classes must be numbers or text');
    end if;
    jp_work.clear('jp_work_texts');
    l_row_count := jp_collation.copy_as_caller(
      'insert into jp_work_texts (row_key, content)
      select ' || jp_table.key_text_sql(p_key) || ', ' || jp_table.key_text_sql(p_class) || '
      from ' || jp_table.name_sql(p_table) || ' s'
    );
    jp_work.filled('jp_work_texts');
    jp_work.clear('jp_work_matches');
    -- A key repeats in a source in long form.
    insert into jp_work_matches (cluster_id, class_value, row_count, is_ambiguous)
    select /*+ use_hash(w c l) */
      coalesce(l.cluster_id, 0), c.class_value, count(*),
      max(case when c.class_value = c.last_class then 0 else 1 end)
    from jp_row_data w
    join (
      select t.row_key, min(t.content) as class_value, max(t.content) as last_class
      from jp_work_texts t
      where t.content is not null
      group by t.row_key
    ) c on c.row_key = w.row_key
    left join jp_label_data l on l.run_id = p_run.run_id and l.point_id = w.point_id
    where w.dataset_id = p_run.dataset_id
    group by coalesce(l.cluster_id, 0), c.class_value;
    jp_work.filled('jp_work_matches');
    select max(m.is_ambiguous) into l_ambiguous from jp_work_matches m;
    if l_ambiguous = 1 then
      jp_error.fail(jp_error.c_bad_value, 'column ' || p_class.column_name || ' holds more than one class for some '
        || p_key.column_name || '; each must have one');
    end if;
  end match_classes;

  procedure match_run(p_run in jp_run_data%rowtype, p_other in jp_run_data%rowtype) is
  begin
    jp_work.clear('jp_work_matches');
    insert into jp_work_matches (cluster_id, class_value, row_count)
    select /*+ use_hash(a b al bl) */ coalesce(al.cluster_id, 0), to_char(coalesce(bl.cluster_id, 0)), count(*)
    from jp_row_data a
    join jp_row_data b on b.row_key = a.row_key
    left join jp_label_data al on al.run_id = p_run.run_id and al.point_id = a.point_id
    left join jp_label_data bl on bl.run_id = p_other.run_id and bl.point_id = b.point_id
    where a.dataset_id = p_run.dataset_id and b.dataset_id = p_other.dataset_id
    group by coalesce(al.cluster_id, 0), coalesce(bl.cluster_id, 0);
    jp_work.filled('jp_work_matches');
  end match_run;

  function measured(p_noise in varchar2, p_noise_class in varchar2) return t_result is
    -- A part of one row has no pair and a logarithm of 0, so noise that is held apart just drops out of the sums.
    c_counted constant varchar2(1000) :=
      'select *
      from (
        select m.cluster_id, m.class_value, cast(m.row_count as binary_double) as row_count,
          case when o.noise <> ''together'' and m.cluster_id = 0 then 1 else 0 end as no_cluster,
          case when o.noise <> ''together'' and m.class_value = o.noise_class then 1 else 0 end as no_class,
          o.noise
        from jp_work_matches m
        cross join (select cast(:noise as varchar2(10)) as noise,
          cast(:class_0 as varchar2(10)) as noise_class from dual) o
      )
      where noise <> ''skip'' or no_cluster + no_class = 0';
    l_result t_result;
    l_rows binary_double;
    l_clusters t_sums;
    l_classes t_sums;
    l_both t_sums;
    l_chance binary_double;
    l_entropies binary_double;

    function sums_by(p_parts in varchar2, p_is_apart in varchar2) return t_sums is
      l_sums t_sums;
    begin
      execute immediate
        'select coalesce(sum(n * (n - 1d) / 2d), 0d), coalesce(sum(n * ln(n)), 0d)
        from (select sum(row_count) as n from (' || c_counted || ') where ' || p_is_apart || ' = 0
        group by ' || p_parts || ')'
        into l_sums.pair_count, l_sums.size_logs
        using p_noise, p_noise_class;
      return l_sums;
    end sums_by;
  begin
    execute immediate
      'select sum(n), sum(commonest) / sum(n)
      from (
        select sum(row_count) as n,
          case when no_cluster = 1 then sum(row_count) else max(case when no_class = 1 then 1d else row_count end) end
            as commonest
        from (' || c_counted || ')
        group by cluster_id, no_cluster
      )'
      into l_rows, l_result.purity
      using p_noise, p_noise_class;
    if l_rows is null then
      jp_error.fail(jp_error.c_too_few_rows, 'there is no row to compare: no key has a label on both sides');
    end if;
    l_result.row_count := l_rows;
    l_clusters := sums_by('cluster_id', 'no_cluster');
    l_classes := sums_by('class_value', 'no_class');
    l_both := sums_by('cluster_id, class_value', 'no_cluster + no_class');

    if l_clusters.pair_count = l_both.pair_count and l_classes.pair_count = l_both.pair_count then
      -- The same partition, for which the formulas can give 0 / 0.
      l_result.ari := 1d;
      l_result.nmi := 1d;
    else
      l_chance := l_clusters.pair_count * l_classes.pair_count / (l_rows * (l_rows - 1d) / 2d);
      l_result.ari := (l_both.pair_count - l_chance) / ((l_clusters.pair_count + l_classes.pair_count) / 2d - l_chance);
      l_entropies := 2d * ln(l_rows) - (l_clusters.size_logs + l_classes.size_logs) / l_rows;
      l_result.nmi := greatest(2d * (l_entropies - ln(l_rows) + l_both.size_logs / l_rows) / l_entropies, 0d);
    end if;
    l_result.entropy := greatest((l_clusters.size_logs - l_both.size_logs) / l_rows / ln(2d), 0d);
    return l_result;
  end measured;

end jp_agreement;
/
