create or replace package body jp_rock as

  c_most_points constant pls_integer := 5000000;
  c_most_unsampled constant pls_integer := 10000;
  c_usual_sample constant pls_integer := 5000;
  c_probe_size constant pls_integer := 300;

  -- At the chosen theta, the median point has this many neighbours in the sample.
  c_usual_neighbours constant pls_integer := 10;

  -- Pairs of neighbours in a sample of the default size, and in one batch of the other rows.
  c_most_neighbour_pairs constant pls_integer := 4000000;

  -- The same in a sample of a given size.
  c_most_given_pairs constant pls_integer := 40000000;

  -- Rows with coordinates are searched by rank, so this many of the nearest neighbours vote.
  c_most_voters constant pls_integer := 30;

  -- points is the table of the point_count points that are clustered.
  type t_sample is record (
    points varchar2(128),
    point_count pls_integer,
    row_count number(18),
    theta number,
    radius binary_double,
    pair_count number(18)
  );

  -- Given similarities may be on any scale. Correlations, the widest that end at 1, are at most 2 apart.
  function ends_at_one(p_dataset in jp_dataset_data%rowtype) return boolean is
    l_widest binary_double;
  begin
    if p_dataset.metric = 'similarity' then
      select nvl(max(d.distance), 0d) into l_widest from jp_pair_data d where d.dataset_id = p_dataset.dataset_id;
      return l_widest <= 2d;
    end if;
    return p_dataset.metric in ('jaccard', 'dice', 'hamming', 'gower', 'cosine');
  end ends_at_one;

  function drawn(p_dataset in jp_dataset_data%rowtype, p_purpose in varchar2, p_size in pls_integer, p_seed in number)
    return varchar2
  is
  begin
    return jp_rows.subset(
      p_dataset, p_purpose, 'select point_id from ' || jp_random.sample_points(p_dataset, p_size, p_seed)
    );
  end drawn;

  -- The median distance from a point to its c_usual_neighbours-th nearest, or null if no two have anything in common.
  function usual_distance(p_dataset in jp_dataset_data%rowtype, p_sample in t_sample, p_probe in varchar2)
    return binary_double
  is
    l_distance binary_double;
  begin
    jp_search.nearest(
      p_dataset, least(c_usual_neighbours, ceil(sqrt(p_sample.point_count))), p_probe, p_sample.points
    );
    select percentile_disc(0.5) within group (order by f.distance)
    into l_distance
    from (select max(n.distance) as distance from jp_work_neighbours n group by n.point_id) f;
    return l_distance;
  end usual_distance;

  procedure settle_radius(
    p_dataset in jp_dataset_data%rowtype,
    p_theta in number,
    p_probe in varchar2,
    p_sample in out nocopy t_sample
  ) is
    l_similarity number;
  begin
    if ends_at_one(p_dataset) then
      p_sample.theta := p_theta;
      if p_theta is null then
        l_similarity := 1d - nvl(usual_distance(p_dataset, p_sample, p_probe), 0.5d);
        -- Rounded down, so that the theta which the run reports gives the same neighbours.
        p_sample.theta := least(0.9999, greatest(0.0001, trunc(l_similarity + 1e-13, 4)));
      end if;
      p_sample.radius := 1 - p_sample.theta;
    else
      p_sample.theta := nvl(p_theta, 0.5);
      p_sample.radius := nvl(usual_distance(p_dataset, p_sample, p_probe), 0d) * (1 / p_sample.theta - 1);
    end if;
    p_sample.radius := least(p_sample.radius, nvl(p_dataset.max_distance, p_sample.radius));
  end settle_radius;

  function pairs_within(p_dataset in jp_dataset_data%rowtype, p_radius in binary_double, p_points in varchar2)
    return number
  is
    l_count number(18);
  begin
    jp_search.within_radius(p_dataset, p_radius, p_points);
    select count(*) into l_count from jp_work_pairs;
    return l_count;
  end pairs_within;

  -- The clusters that are left when no links are, as merging in any order ends with the components.
  function component_count(p_min_size in number) return pls_integer is
    l_count pls_integer;
  begin
    select count(*)
    into l_count
    from (select p.component_id from jp_work_rock_points p group by p.component_id having sum(p.weight) >= p_min_size);
    return l_count;
  end component_count;

  -- Pairs grow with the square of the sample. The margin spares another try.
  function smaller_size(p_size in pls_integer, p_pair_count in number, p_most_pairs in number) return pls_integer is
  begin
    return greatest(2, trunc(0.95 * p_size * sqrt(p_most_pairs / p_pair_count)));
  end smaller_size;

  -- Fills jp_work_groups for a sample, which it shrinks if need be unless p_size is given.
  function clustered_sample(
    p_dataset in jp_dataset_data%rowtype,
    p_theta in number,
    p_clusters in number,
    p_size in number,
    p_seed in number,
    p_min_size in number
  ) return t_sample is
    l_sample t_sample;
    l_probe varchar2(128) := drawn(p_dataset, 'probe_points', c_probe_size, p_seed);
    l_min_size number;
    l_pair_count number;
  begin
    l_sample.point_count := least(
      p_dataset.point_count,
      coalesce(p_size, case when p_dataset.point_count > c_most_unsampled then c_usual_sample end, c_most_unsampled)
    );
    loop
      l_sample.points := drawn(p_dataset, 'rock_sample', l_sample.point_count, p_seed);
      settle_radius(p_dataset, p_theta, l_probe, l_sample);
      l_pair_count := 0;
      if power(l_sample.point_count, 2) / 2 > c_most_neighbour_pairs then
        l_pair_count :=
          pairs_within(p_dataset, l_sample.radius, l_probe) * power(l_sample.point_count / c_probe_size, 2);
      end if;
      if p_size is not null then
        jp_error.check_limit(
          'pairs of neighbours in the sample (lower sample, or raise theta)', round(l_pair_count), c_most_given_pairs
        );
      elsif l_pair_count > c_most_neighbour_pairs then
        l_sample.point_count := smaller_size(l_sample.point_count, l_pair_count, c_most_neighbour_pairs);
        continue;
      end if;

      l_sample.pair_count := pairs_within(p_dataset, l_sample.radius, l_sample.points);
      l_pair_count := jp_rock_links.find_components(p_dataset, l_sample.points);
      select sum(p.weight) into l_sample.row_count from jp_work_rock_points p;
      -- In a sample, a cluster of one row is no sign of any others.
      l_min_size := case
        when l_sample.point_count = p_dataset.point_count then p_min_size
        else greatest(2, p_min_size * l_sample.row_count / p_dataset.row_count)
      end;
      exit when (p_clusters is null and p_theta is not null) or component_count(l_min_size) >= p_clusters;
      if p_size is not null or l_pair_count <= jp_rock_links.g_most_pairs then
        jp_error.check_limit(
          'linked pairs in the sample (lower sample, or raise theta)', l_pair_count, jp_rock_links.g_most_pairs
        );
        jp_run.stage('merging');
        jp_rock_merges.merge_points(1 + 2 * (1 - l_sample.theta) / (1 + l_sample.theta), p_clusters, l_min_size);
        exit;
      end if;
      l_sample.point_count := smaller_size(l_sample.point_count, l_pair_count, jp_rock_links.g_most_pairs);
    end loop;

    -- Outliers go, so that they attract no other rows.
    delete from jp_work_groups d
    where d.group_id not in (
      select /*+ use_hash(g p) */ g.group_id
      from jp_work_groups g
      join jp_work_rock_points p on p.point_id = g.point_id
      group by g.group_id
      having sum(p.weight) >= l_min_size
    );
    jp_work.filled('jp_work_groups');
    return l_sample;
  end clustered_sample;

  -- Fills jp_work_pairs with the neighbours that each of p_queries has in the sample.
  procedure find_voters(p_dataset in jp_dataset_data%rowtype, p_sample in t_sample, p_queries in varchar2) is
  begin
    if jp_probe.serves(p_dataset) then
      jp_probe.within(p_dataset, p_sample.radius, p_queries, p_sample.points);
    else
      jp_search.nearest(p_dataset, c_most_voters, p_queries, p_sample.points);
      jp_work.refill('jp_work_pairs', '
        select point_id, neighbour_id, distance
        from jp_work_neighbours
        where distance <= ' || jp_format.literal(p_sample.radius));
    end if;
  end find_voters;

  -- A row joins the cluster with the greatest neighbours / (rows + 1)^f, the divisor being the neighbours that
  -- one of the cluster's own rows is expected to have.
  procedure label_the_rest(p_dataset in jp_dataset_data%rowtype, p_sample in t_sample) is
    l_f binary_double := (1 - p_sample.theta) / (1 + p_sample.theta);
    l_size pls_integer := least(100000, c_most_neighbour_pairs / (1 + 2 * p_sample.pair_count / p_sample.point_count));
  begin
    jp_run.stage('assigning');
    jp_run.notice('clustered a sample of ' || p_sample.point_count || ' distinct rows, and assigned the other '
      || (p_dataset.point_count - p_sample.point_count));
    for batch in 1 .. ceil(p_dataset.point_count / l_size) loop
      find_voters(p_dataset, p_sample, jp_rows.subset(p_dataset, 'rock_rest', '
        select point_id from ' || p_dataset.points_table || '
        where point_id between ' || ((batch - 1) * l_size + 1) || ' and ' || (batch * l_size) || '
        minus
        select point_id from jp_work_rock_points'));
      insert into jp_work_groups (point_id, group_id)
      with
        voters as (
          select /*+ use_hash(g p) */
            g.point_id, g.group_id, p.weight, sum(p.weight) over (partition by g.group_id) as row_count
          from jp_work_groups g
          join jp_work_rock_points p on p.point_id = g.point_id
        ),
        votes as (
          select /*+ leading(e v) use_hash(v) swap_join_inputs(v) */
            e.point_id,
            v.group_id,
            row_number() over (
              partition by e.point_id order by sum(v.weight) / power(v.row_count + 1d, l_f) desc, v.group_id
            ) as choice
          from jp_work_pairs e
          join voters v on v.point_id = e.neighbour_id
          group by e.point_id, v.group_id, v.row_count
        )
      select t.point_id, t.group_id from votes t where t.choice = 1;
      jp_run.progress(least(batch * l_size, p_dataset.point_count), p_dataset.point_count);
    end loop;
    jp_work.filled('jp_work_groups');
  end label_the_rest;

  procedure explain_count(p_clusters in number) is
    l_count pls_integer;
  begin
    select count(*) into l_count from jp_work_clusters;
    if l_count > p_clusters then
      jp_run.notice('the links ran out at ' || l_count || ' clusters; for fewer, lower theta or raise min_size');
    elsif l_count < p_clusters then
      jp_run.notice('only ' || l_count || ' clusters grew large enough; for more, lower min_size or change theta');
    end if;
  end explain_count;

  procedure run(
    p_name in varchar2,
    p_source in varchar2,
    p_id in varchar2 default null,
    p_columns in varchar2 default null,
    p_exclude in varchar2 default null,
    p_theta in number default null,
    p_clusters in number default null,
    p_sample in number default null,
    p_seed in number default null,
    p_min_size in number default null,
    p_metric in varchar2 default null,
    p_scale in varchar2 default null,
    p_options in varchar2 default null
  ) is
    l_dataset jp_dataset_data%rowtype;
    l_min_size number;
    l_sample t_sample;
  begin
    jp_run.begin_run(p_name, 'rock', 'jp_rock.run');
    jp_run.given_number('theta', p_theta);
    jp_argument.take_whole('clusters', p_clusters, 1, jp_rock_merges.c_most_points);
    jp_argument.take_whole('sample', p_sample, 2, jp_rock_merges.c_most_points);
    jp_argument.take_seed(p_seed);
    jp_argument.take_whole('min_size', p_min_size, 1);
    if p_theta <= 0 or p_theta >= 1 then
      jp_error.fail(jp_error.c_bad_argument,
        'theta is ' || jp_format.number_text(p_theta) || '; it must be a number above 0 and below 1');
    end if;
    l_dataset := jp_source.load(p_source, p_id, p_columns, p_exclude, p_metric, p_scale, p_options, 'jaccard');
    jp_error.check_limit('distinct rows for the rock method', l_dataset.point_count, c_most_points);
    jp_error.check_whole('clusters', p_clusters, 1, l_dataset.point_count);

    l_min_size := coalesce(
      p_min_size, case when p_theta is null then ceil(l_dataset.row_count / (5 * nvl(p_clusters, 40))) end, 1
    );
    jp_run.stage('neighbours');
    l_sample := clustered_sample(l_dataset, p_theta, p_clusters, p_sample, p_seed, l_min_size);
    jp_run.figure('pairs of neighbours', l_sample.pair_count);
    jp_run.resolved_number('theta', l_sample.theta);
    jp_run.resolved_number('clusters', p_clusters);
    if l_sample.point_count < l_dataset.point_count then
      jp_run.resolved_number('sample', l_sample.point_count);
      jp_run.resolved_number('seed', nvl(p_seed, 0));
      label_the_rest(l_dataset, l_sample);
    end if;
    jp_run.stage('labels');
    jp_result.store_labels(l_dataset, l_min_size);
    explain_count(p_clusters);
    jp_run.publish;
  exception
    when others then
      jp_run.abandon(sqlcode, sqlerrm);
      raise;
  end run;

end jp_rock;
/
