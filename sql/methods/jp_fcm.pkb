create or replace package body jp_fcm as

  -- The share of the objective below which a round's gain ends the fit of a sample, and of a larger table.
  c_fine_gain constant binary_double := 1e-11d;
  c_coarse_gain constant binary_double := 1e-5d;

  function power_sql(p_base in clob, p_exponent in binary_double) return clob is
  begin
    return case p_exponent
      when 1d then p_base
      when 2d then '(' || p_base || ' * ' || p_base || ')'
      else 'power(' || p_base || ', ' || jp_format.literal(p_exponent) || ')'
    end;
  end power_sql;

  -- A membership is a row's pull towards one centre over the sum of its pulls. Squared distances are measured in
  -- p_unit and kept within bounds, so that no power overflows, even for a row that lies on a centre.
  function memberships_sql(
    p_fit in jp_lloyd.t_fit,
    p_points in jp_lloyd.t_points,
    p_fuzziness in binary_double,
    p_unit in binary_double
  ) return clob is
    l_pairs clob := '
      select q.*, ' || power_sql('(' || jp_format.literal(p_unit) || ' / greatest(q.squared, '
        || jp_format.literal(p_unit * 1e-14d) || '))', 1d / (p_fuzziness - 1d)) || ' + 1e-300d as pull
      from (
        select c.centre_id, p.*, ' || jp_validity.squared_sql(p_fit.dataset, 'p', 'c') || ' as squared
        from ' || p_points.table_name || ' p
        cross join ' || p_fit.centres || ' c
      ) q';
  begin
    return '
      select /*+ no_merge(t) ' || jp_work.streaming('u', 't') || ' */ u.*, u.pull / t.total as membership
      from (' || l_pairs || ') u
      join (select point_id, sum(pull) as total from (' || l_pairs || ') group by point_id) t
        on t.point_id = u.point_id';
  end memberships_sql;

  procedure converge(
    p_fit in jp_lloyd.t_fit,
    p_memberships in clob,
    p_fuzziness in binary_double,
    p_share in binary_double
  ) is
    l_rows clob := 'select 1 as start_id, centre_id, weight * ' || power_sql('membership', p_fuzziness)
      || ' as weight, squared, ' || jp_work.repeated('x#', p_fit.dataset.dimensions)
      || ' from (' || p_memberships || ')';
  begin
    jp_lloyd.wake(p_fit);
    for l_round in 1 .. jp_lloyd.c_most_rounds loop
      exit when not jp_lloyd.step(p_fit, l_rows, p_share, 0d);
      jp_run.progress(l_round, jp_lloyd.c_most_rounds);
    end loop;
  end converge;

  -- In many columns the centres tend to meet, and the labels between them then say nothing.
  function have_met(p_fit in jp_lloyd.t_fit, p_unit in binary_double) return boolean is
    l_closest binary_double;
  begin
    execute immediate '
      select min(' || jp_validity.squared_sql(p_fit.dataset, 'a', 'b') || (')
      from ' || p_fit.centres || ' a
      join ' || p_fit.centres || ' b on b.centre_id > a.centre_id')
      into l_closest;
    return nvl(l_closest, p_unit) < 0.01d * p_unit;
  end have_met;

  procedure store_memberships(p_memberships in clob) is
    l_run_id pls_integer := jp_run.run_id;
  begin
    execute immediate '
      insert into jp_membership_data (run_id, point_id, centre_id, membership)
      select :run_id, point_id, centre_id, membership from (' || p_memberships || ')'
      using l_run_id;
    commit;
  end store_memberships;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_clusters in number default null,
    p_max_clusters in number default null,
    p_fuzziness in number default null,
    p_starts in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_plan jp_means.t_plan;
    l_dataset jp_dataset_data%rowtype;
    l_clusters pls_integer;
    l_fuzziness binary_double := nvl(p_fuzziness, 2);
    l_fit jp_lloyd.t_fit;
    l_sample jp_lloyd.t_points;
    l_sse binary_double;
    l_unit binary_double;
    l_memberships clob;
  begin
    jp_run.begin_run(p_name, 'fcm', 'jp_fcm.run');
    l_plan := jp_means.accepted(p_clusters, p_max_clusters, p_starts, p_seed, p_min_size, p_metric);
    jp_argument.take_number('fuzziness', p_fuzziness, 1.05, 10);
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options);
    jp_centres.check_numeric(l_dataset, 'fcm');
    jp_error.check_limit(
      'memberships (distinct rows times clusters) for fcm',
      least(coalesce(p_clusters, p_max_clusters, 10), l_dataset.point_count) * l_dataset.point_count,
      c_most_memberships
    );
    l_clusters := jp_means.cluster_count(l_dataset, l_plan, p_clusters, p_max_clusters);

    jp_run.stage('starts');
    l_fit := jp_lloyd.new_fit(l_dataset);
    l_sample := jp_lloyd.sampled(l_fit, jp_lloyd.all_points(l_dataset), l_clusters, l_plan.seed);
    loop
      jp_means.start_well(l_fit, l_sample, l_plan, l_clusters, l_sse);
      l_unit := greatest(l_sse / l_dataset.row_count, 1e-280d);
      jp_run.stage('means');
      converge(l_fit, memberships_sql(l_fit, l_sample, l_fuzziness, l_unit), l_fuzziness, c_fine_gain);
      exit when not have_met(l_fit, l_unit);
      if p_fuzziness is not null or l_fuzziness < 1.1d then
        jp_run.notice('Centres have met, so their memberships are nearly equal; try a lower fuzziness');
        exit;
      end if;
      l_fuzziness := (l_fuzziness + 1d) / 2d;
      l_fit := jp_lloyd.new_fit(l_dataset);
    end loop;
    jp_run.resolved_number('fuzziness', nvl(p_fuzziness, l_fuzziness));
    l_memberships := memberships_sql(l_fit, jp_lloyd.all_points(l_dataset), l_fuzziness, l_unit);
    if l_sample.table_name <> l_dataset.points_table then
      converge(l_fit, l_memberships, l_fuzziness, c_coarse_gain);
    end if;

    jp_run.stage('labels');
    store_memberships(l_memberships);
    jp_lloyd.assign_all(l_fit);
    jp_centres.group_by_owner;
    jp_result.store_labels(l_dataset, p_min_size);
    jp_centres.store(l_dataset, l_fit.centres, jp_centres.typical_sql);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

  procedure predict(p_run_id in pls_integer, p_queries in varchar2) is
  begin
    jp_centres.predict(p_run_id, p_queries);
  end predict;

end jp_fcm;
/
