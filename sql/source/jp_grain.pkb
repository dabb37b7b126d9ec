create or replace package body jp_grain as

  -- In more columns, or fewer rows, a list reaches farther than a step.
  c_most_columns constant pls_integer := 8;
  c_least_rows constant pls_integer := 200;
  -- A column of fewer values divides the rows in earnest, and rounding to its step would erase the others.
  c_least_levels constant pls_integer := 10;
  c_least_rows_a_level constant pls_integer := 8;
  -- Lists stay in their sheets where a box one step wide holds this many points. That matters once it holds for a
  -- tenth of all points, or for enough to make a cluster's core.
  c_crowd constant pls_integer := 4;
  c_crowded_share constant number := 0.1;
  c_crowded_points constant pls_integer := 300;
  -- Longer options leave no room to record a grain.
  c_most_options constant pls_integer := 3950;

  function rounded_sql(p_dataset in jp_dataset_data%rowtype, p_value in varchar2) return varchar2 is
    l_grain constant number := jp_options.number_value(p_dataset.options, 'grain');
  begin
    if nvl(l_grain, 0) = 0 then
      return p_value;
    end if;
    return 'floor((' || p_value || ') / ' || jp_format.literal(l_grain) || ' + 0.5d) * ' || jp_format.literal(l_grain);
  end rounded_sql;

  -- The widest usual gap between the values of a column that has few, or 0.
  function widest_step(p_scaled in clob, p_width in pls_integer, p_row_count in number) return binary_double is
    l_step binary_double;
  begin
    execute immediate '
      with
        levels as (
          select distinct feature_number, feature_value from (' || jp_scaling.cells_sql(p_scaled, p_width) || ')
        ),
        gaps as (
          select feature_number,
            feature_value - lag(feature_value) over (partition by feature_number order by feature_value) as gap
          from levels
          where feature_number in (
            select feature_number from levels group by feature_number having count(*) between :fewest and :most
          )
        )
      select max(step)
      from (select percentile_disc(0.5) within group (order by gap) as step from gaps group by feature_number)'
      into l_step
      using c_least_levels, floor(p_row_count / c_least_rows_a_level);
    return nvl(l_step, 0d);
  end widest_step;

  -- The quarter keeps a box's sides off the sheets, where rounding errors would decide.
  function is_crowded(p_scaled in clob, p_width in pls_integer, p_step in binary_double) return boolean is
    l_crowded number;
    l_all number;
  begin
    execute immediate '
      select sum(case when point_count >= :crowd then point_count else 0 end), sum(point_count)
      from (
        select count(*) as point_count
        from (select distinct ' || jp_work.repeated('x#', p_width) || ' from ' || p_scaled || ')
        group by ' || jp_work.repeated('floor(x# / ' || jp_format.literal(p_step) || ' + 0.25d)', p_width) || '
      )'
      into l_crowded, l_all
      using c_crowd;
    return l_crowded >= least(c_crowded_share * l_all, c_crowded_points);
  end is_crowded;

  procedure choose(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_features in jp_scaling.t_features,
    p_copy in clob,
    p_row_count in number,
    p_least_step in binary_double default 0d
  ) is
    l_scaled clob;
    l_step binary_double;
    l_grain number;
  begin
    if p_features.count not between 1 and c_most_columns or p_row_count < c_least_rows
      or jp_options.text_value(p_dataset.options, 'grain') is not null or lengthb(p_dataset.options) > c_most_options
    then
      return;
    end if;
    l_scaled := '(' || jp_scaling.scaled_sql(p_features, p_copy) || ')';
    l_step := greatest(widest_step(l_scaled, p_features.count, p_row_count), p_least_step);
    if l_step between 1e-12d and 1e12d and is_crowded(l_scaled, p_features.count, l_step) then
      -- In two columns a list reaches well past two grains, so the rows can keep more detail.
      l_step := l_step / case when p_features.count <= 2 then 2d else 1d end;
      l_grain := round(cast(l_step as number), 3 - cast(floor(ln(l_step) / ln(10d)) as number));
      p_dataset.options := ltrim(p_dataset.options || ', grain=', ', ') || jp_format.number_text(l_grain);
      jp_run.notice('The scaled numbers were rounded to multiples of ' || jp_format.number_text(l_grain)
        || ', or the steps of the coarsest column would split the clusters; grain 0 leaves them as they are');
    end if;
  end choose;

end jp_grain;
/
