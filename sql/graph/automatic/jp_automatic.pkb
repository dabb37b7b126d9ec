create or replace package body jp_automatic as

  c_longest_list constant pls_integer := 30;
  c_short_list constant pls_integer := 8;
  c_sampled_lists constant pls_integer := 5000;

  -- So few distinct rows, each repeated so often, are categories rather than a sample of some shape.
  c_few_values constant pls_integer := 20;
  c_many_repeats constant pls_integer := 5;

  -- A graph stays connected only if its lists grow with the logarithm of its size.
  function chosen_k(p_point_count in pls_integer) return pls_integer is
    l_grown constant pls_integer := round(3 * ln(p_point_count) / ln(2)) - 8;
  begin
    return greatest(1, least(greatest(l_grown, c_short_list), c_longest_list, trunc(p_point_count / 3)));
  end chosen_k;

  -- These metrics give the square of a length.
  function is_squared(p_dataset in jp_dataset_data%rowtype) return boolean is
  begin
    return p_dataset.kind = 'numeric' and p_dataset.metric in ('sqeuclidean', 'cosine');
  end is_squared;

  -- A list has left its cluster where the next neighbour is over twice as far. Chance rarely does that past the
  -- fourth. Short lists shatter large clusters, so the shorter the length, the more lists must have ended by then.
  function fitted_k(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer) return pls_integer is
    l_stride constant pls_integer := ceil(p_dataset.point_count / c_sampled_lists);
    l_list_count constant pls_integer := trunc(p_dataset.point_count / l_stride);
    l_jump constant binary_double := case when is_squared(p_dataset) then 4d else 2d end;
    l_k pls_integer;
  begin
    with
      steps as (
        select
          n.point_id,
          n.neighbour_rank,
          n.distance,
          lead(n.distance) over (partition by n.point_id order by n.neighbour_rank) as next_distance
        from jp_work_neighbours n
        where mod(n.point_id, l_stride) = 0 and n.neighbour_rank >= 4
      ),
      list_ends as (
        select min(s.neighbour_rank) as last_rank
        from steps s
        where s.next_distance > l_jump * s.distance
        group by s.point_id
      ),
      ended as (
        select e.last_rank, sum(count(*)) over (order by e.last_rank) as list_count
        from list_ends e
        group by e.last_rank
      )
    select nvl(min(d.last_rank), p_k) into l_k
    from ended d
    where d.list_count * 3 >= l_list_count and d.list_count * p_k >= l_list_count * (p_k - d.last_rank);
    if l_k < p_k then
      jp_result.fetch_neighbours(jp_run.run_id, l_k);
    end if;
    return l_k;
  end fitted_k;

  procedure report(p_clusters in number) is
    l_run_id constant pls_integer := jp_run.run_id;
    l_found pls_integer;
  begin
    select r.cluster_count into l_found from jp_run_data r where r.run_id = l_run_id;
    if l_found > p_clusters then
      jp_run.notice('There are ' || l_found || ' clusters, not ' || p_clusters
        || ': no links join them. A larger k may, and a larger min_size drops the small ones');
    elsif l_found < p_clusters then
      jp_run.notice('The nearest cut to ' || jp_format.number_text(p_clusters) || ' clusters has ' || l_found
        || '; a smaller k or min_size allows more');
    elsif p_clusters is null and l_found <= 1 then
      jp_run.notice('No structure was found: the rows do not divide more clearly than evenly scattered rows would.'
        || ' Ask for a number of clusters to divide them anyway');
    end if;
  end report;

  -- Parts with no link between them are clusters already. The most prominent forks supply the rest.
  procedure keep_all_but_prominent(p_clusters in number, p_min_size in number) is
    l_piece_count pls_integer;
  begin
    select count(*) into l_piece_count
    from (
      select /*+ use_hash(g r) */ g.group_id
      from jp_work_groups g
      join jp_work_radii r on r.point_id = g.point_id
      group by g.group_id
      having sum(r.weight) >= p_min_size
    );
    insert into jp_work_edges (point_id, neighbour_id)
    select f.one_group, f.other_group
    from (
      select w.one_group, w.other_group, row_number() over (order by w.prominence, w.fork_number) as place
      from jp_work_forks w
    ) f
    where f.place <= l_piece_count - p_clusters;
  end keep_all_but_prominent;

  procedure label(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer, p_min_size in number, p_clusters in number)
  is
    l_least_points pls_integer := greatest(2, round(p_k / 3));
    l_min_size number;
    l_dimension number;
  begin
    if p_clusters is not null then
      l_least_points := greatest(1, least(l_least_points, trunc(p_dataset.point_count / (3 * p_clusters))));
    end if;
    l_min_size := coalesce(p_min_size, l_least_points);
    if p_clusters is null
      and p_dataset.point_count <= c_few_values
      and p_dataset.row_count >= c_many_repeats * p_dataset.point_count
    then
      jp_run.notice('There are only ' || p_dataset.point_count || ' distinct rows, so each is a cluster');
      jp_work.refill('jp_work_groups', 'select point_id, point_id from ' || p_dataset.points_table);
      jp_result.store_labels(p_dataset, l_min_size);
      return;
    end if;

    if is_squared(p_dataset) then
      update jp_work_neighbours n set n.distance = sqrt(n.distance);
      commit;
    end if;
    l_dimension := jp_strength.measure_lists(p_dataset, p_k);
    jp_run.figure('local dimension', l_dimension);
    jp_persistence.find_forks(
      jp_strength.form_pieces(p_dataset, p_k, l_dimension, l_least_points, l_min_size), p_k, l_dimension
    );
    jp_work.clear('jp_work_edges');
    if p_clusters is null then
      insert into jp_work_edges (point_id, neighbour_id)
      select f.one_group, f.other_group from jp_work_forks f where f.is_cut = 0;
    else
      keep_all_but_prominent(p_clusters, l_min_size);
    end if;
    jp_strength.join_groups(p_dataset);
    jp_noise.sort_out(l_dimension, l_min_size, p_drop_background => p_clusters is null);
    jp_result.store_labels(p_dataset, l_min_size);
    report(p_clusters);
  end label;

end jp_automatic;
/
