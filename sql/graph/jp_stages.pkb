create or replace package body jp_stages as

  c_most_work constant number := 200000000000;

  -- The run whose lists and links count_links has left in the work tables.
  g_counted_run_id pls_integer;

  -- A given threshold should ask for no more than half of a list.
  function chosen_k(p_dataset in jp_dataset_data%rowtype, p_min_shared in number) return pls_integer is
  begin
    return least(
      greatest(jp_automatic.chosen_k(p_dataset.point_count), 2 * nvl(p_min_shared, 0)),
      p_dataset.point_count - 1,
      c_most_k
    );
  end chosen_k;

  procedure accept_k(p_k in number) is
  begin
    jp_run.given_number('k', p_k);
    jp_error.check_whole('k', p_k, 1, c_most_k);
  end accept_k;

  procedure accept_thresholds(
    p_k in number,
    p_min_shared in number,
    p_min_size in number,
    p_clusters in number default null
  ) is
  begin
    jp_argument.take_whole('min_shared', p_min_shared, 0, p_k - 1);
    jp_argument.take_whole('min_size', p_min_size, 1);
    jp_argument.take_whole('clusters', p_clusters, 1);
    if p_clusters is not null and p_min_shared is not null then
      jp_error.fail(jp_error.c_bad_argument, 'min_shared and clusters each fix the threshold; give only one of them');
    end if;
  end accept_thresholds;

  procedure check_graph(p_run in jp_run_data%rowtype, p_k in number) is
  begin
    if p_run.graph_id is null then
      jp_error.fail(jp_error.c_missing_stage, 'run ' || jp_format.shown(p_run.run_name)
        || ' has no stored neighbours; make them with jp.run or jp.build_neighbours');
    elsif p_k > p_run.graph_k then
      jp_error.fail(jp_error.c_bad_argument, 'k is ' || p_k || '; run ' || jp_format.shown(p_run.run_name) || ' stores '
        || p_run.graph_k || ' neighbours a row, so it must be from 1 to ' || p_run.graph_k);
    end if;
  end check_graph;

  function find_neighbours(p_dataset in jp_dataset_data%rowtype, p_k in number, p_min_shared in number default null)
    return pls_integer
  is
    l_k pls_integer := coalesce(p_k, chosen_k(p_dataset, p_min_shared));
  begin
    if l_k >= p_dataset.point_count then
      jp_error.fail(jp_error.c_bad_argument, 'k is ' || l_k || '; with ' || p_dataset.point_count
        || ' distinct rows it must be from 1 to ' || (p_dataset.point_count - 1));
    end if;
    -- Counting the links takes about this many steps.
    jp_error.check_limit('distinct rows times k squared', p_dataset.point_count * power(l_k, 2), c_most_work);
    jp_run.stage('neighbours');
    jp_search.nearest(p_dataset, l_k);
    jp_result.store_neighbours(l_k);
    return l_k;
  end find_neighbours;

  procedure count_links(p_k in pls_integer) is
  begin
    jp_run.stage('links');
    jp_shared.count_links;
    jp_result.store_links(p_k);
    g_counted_run_id := jp_run.run_id;
  end count_links;

  procedure fetch_graph(p_link_set_id in pls_integer, p_k in pls_integer) is
    l_run_id constant pls_integer := jp_run.run_id;
    l_graph_id pls_integer;
  begin
    if nvl(g_counted_run_id, 0) <> l_run_id then
      select r.graph_id into l_graph_id from jp_run_data r where r.run_id = l_run_id;
      jp_result.fetch_neighbours(l_graph_id, p_k);
      jp_result.fetch_links(p_link_set_id);
    end if;
    g_counted_run_id := null;
  end fetch_graph;

  procedure label(
    p_dataset in jp_dataset_data%rowtype,
    p_link_set_id in pls_integer,
    p_k in pls_integer,
    p_min_shared in number,
    p_min_size in number,
    p_clusters in number default null
  ) is
  begin
    jp_error.check_whole('min_shared', p_min_shared, 0, p_k - 1);
    jp_run.resolved_number('min_shared', p_min_shared);
    jp_run.resolved_number('clusters', p_clusters);
    jp_run.stage('labels');
    if p_min_shared is null then
      fetch_graph(p_link_set_id, p_k);
      jp_automatic.label(p_dataset, p_k, p_min_size, p_clusters);
      return;
    end if;
    jp_work.clear('jp_work_edges');
    insert into jp_work_edges (point_id, neighbour_id)
    select k.point_id, k.neighbour_id
    from jp_point_links k
    where k.link_set_id = p_link_set_id and k.shared >= p_min_shared;
    jp_work.filled('jp_work_edges');
    jp_components.find(p_dataset.point_count);
    jp_result.store_labels(p_dataset, p_min_size);
  end label;

  procedure relabel(
    p_dataset in jp_dataset_data%rowtype,
    p_link_set_id in pls_integer,
    p_k in pls_integer,
    p_like_run_id in pls_integer
  ) is
  begin
    label(
      p_dataset,
      p_link_set_id,
      p_k,
      p_min_shared => jp_run.number_setting(p_like_run_id, 'min_shared'),
      p_min_size => jp_run.number_setting(p_like_run_id, 'min_size'),
      p_clusters => jp_run.number_setting(p_like_run_id, 'clusters')
    );
  end relabel;

end jp_stages;
/
