create or replace package body jp_relevance as

  c_least_rows constant pls_integer := 50;
  c_sampled_rows constant pls_integer := 2000;
  -- The work grows with the square of the columns, and among so many no one category decides.
  c_most_columns constant pls_integer := 60;

  -- Two columns are related if chi-squared is this many deviations above chance, and Cramer's V squared this high.
  c_least_deviations constant varchar2(10) := '5d';
  c_least_effect constant varchar2(10) := '0.04d';

  -- A category's weight for each related category per related number, and the least that it can be.
  c_weight_per_share constant number := 0.07;
  c_least_weight constant number := 0.03;

  type t_ids is table of pls_integer index by pls_integer;

  -- A category's class is its value, and a number's the quarter of the rows in which its mean rank lies.
  function class_sql(p_feature in jp_table.t_column, p_value in varchar2) return varchar2 is
    l_order constant varchar2(100) := ' over (order by ' || p_value;
    l_count constant varchar2(100) := 'count(' || p_value || ') over ()';
  begin
    return 'case when ' || p_value || ' is not null then cast(' || case
      when p_feature.treatment = 'category' then 'dense_rank()' || l_order || ')'
      else 'trunc(2 * (rank()' || l_order || ') - rank()' || l_order || ' desc nulls last) + ' || l_count || ')'
        || ' / greatest(' || l_count || ', 1))'
    end || ' as number(9)) end';
  end class_sql;

  -- The sample is evenly spaced in the order of the values, so it depends on neither row order nor keys.
  function cells_sql(p_table in jp_table.t_table, p_features in jp_table.t_columns, p_options in varchar2)
    return clob
  is
    l_classes clob;
  begin
    for i in 1 .. p_features.count loop
      l_classes := l_classes || (', ' || class_sql(p_features(i), 'x' || i) || ' as c' || i);
    end loop;
    return '
      select place, feature_number, class_id
      from (
        select place' || l_classes || '
        from (
          select v.*,
            row_number() over (order by ' || jp_work.repeated('x#', p_features.count) || ') as place,
            count(*) over () as row_count
          from (select ' || jp_columns.values_sql(p_features, p_options) || (' from ' || jp_table.rows_sql(p_table)
            || ' s) v
        )
        where row_count >= ' || c_least_rows || ' and mod(place, ceil(row_count / ' || c_sampled_rows || ')) = 0
      )
      unpivot (class_id for feature_number in (') || jp_work.repeated('c# as #', p_features.count) || '))';
  end cells_sql;

  -- The numbers of the features that are related to some other, as the keys of the result.
  function related(p_table in jp_table.t_table, p_features in jp_table.t_columns, p_options in varchar2) return t_ids is
    l_found t_ids;
    l_related t_ids;
  begin
    -- The order of text picks the sample, so it must not follow the session's language.
    jp_collation.use_binary;
    execute immediate '
      with
        cells as (' || cells_sql(p_table, p_features, p_options) || ('),
        crossed as (
          select /*+ use_hash(a b) */
            a.feature_number as one,
            b.feature_number as other,
            a.class_id as one_class,
            b.class_id as other_class,
            cast(count(*) as binary_double) as together
          from cells a
          join cells b on b.place = a.place and b.feature_number <> a.feature_number
          group by a.feature_number, b.feature_number, a.class_id, b.class_id
        ),
        tests as (
          select
            one,
            sum(together) as row_count,
            sum(together) * (sum(together * together / one_total / other_total) - 1d) as chi_squared,
            (count(distinct one_class) - 1d) * (count(distinct other_class) - 1d) as freedom,
            least(count(distinct one_class), count(distinct other_class)) - 1d as narrower
          from (
            select c.*,
              sum(together) over (partition by one, other, one_class) as one_total,
              sum(together) over (partition by one, other, other_class) as other_total
            from crossed c
          )
          group by one, other
        )
      select distinct one
      from tests
      where freedom > 0d
        and chi_squared - freedom > ' || c_least_deviations || ' * sqrt(2d * freedom)
        and chi_squared - freedom > ' || c_least_effect || ' * row_count * narrower')
      bulk collect into l_found;
    for i in 1 .. l_found.count loop
      l_related(l_found(i)) := 1;
    end loop;
    return l_related;
  end related;

  function listed(p_list in varchar2, p_column in varchar2) return varchar2 is
  begin
    return p_list || case when p_list is not null then ', ' end
      || case when regexp_like(p_column, '^[A-Z][A-Z0-9_]*$', 'c') then p_column else jp_names.quoted(p_column) end;
  end listed;

  procedure weigh_categories(
    p_table in jp_table.t_table,
    p_features in out nocopy jp_table.t_columns,
    p_options in varchar2,
    p_may_drop in boolean,
    p_left_out out varchar2,
    p_weights out varchar2
  ) is
    l_related t_ids;
    l_kept jp_table.t_columns;
    l_categories pls_integer := 0;
    l_weight number := 1;
  begin
    if jp_columns.count_of(p_features, 'category') > 0 and p_features.count <= c_most_columns then
      l_related := related(p_table, p_features, p_options);
    end if;
    if l_related.count = 0 then
      return;
    end if;
    for i in 1 .. p_features.count loop
      if p_features(i).treatment = 'category' and l_related.exists(i) then
        l_categories := l_categories + 1;
      end if;
      if p_features(i).treatment = 'category' and p_may_drop and not l_related.exists(i) then
        p_left_out := listed(p_left_out, p_features(i).column_name);
      else
        l_kept(l_kept.count + 1) := p_features(i);
      end if;
    end loop;
    p_features := l_kept;
    if l_related.count > l_categories then
      l_weight :=
        greatest(round(c_weight_per_share * l_categories / (l_related.count - l_categories), 2), c_least_weight);
    end if;
    for i in 1 .. l_kept.count loop
      if l_kept(i).treatment = 'category' and l_weight < 1 then
        p_weights := listed(p_weights, l_kept(i).column_name) || ':' || jp_format.number_text(l_weight);
      end if;
    end loop;
  end weigh_categories;

end jp_relevance;
/
