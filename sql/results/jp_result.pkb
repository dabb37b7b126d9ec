create or replace package body jp_result as

  -- No APPEND on the stored tables: it would lock them against other runs.

  procedure store_neighbours(p_k in pls_integer) is
    l_run_id pls_integer := jp_run.run_id;
  begin
    insert into jp_neighbour_data (graph_id, point_id, neighbour_id, neighbour_rank, distance)
    select l_run_id, n.point_id, n.neighbour_id, n.neighbour_rank, n.distance from jp_work_neighbours n;
    jp_run.figure('neighbours stored', sql%rowcount);
    update jp_run_data r
    set r.graph_id = l_run_id, r.graph_k = p_k, r.k = p_k, r.link_set_id = null, r.link_count = null
    where r.run_id = l_run_id;
    commit;
    jp_run.resolved_number('k', p_k);
  end store_neighbours;

  procedure store_links(p_k in pls_integer) is
    l_run_id pls_integer := jp_run.run_id;
    l_link_count number(18);
  begin
    insert into jp_link_data (link_set_id, point_id, neighbour_id, shared)
    select l_run_id, w.point_id, w.neighbour_id, w.shared from jp_work_links w;
    l_link_count := sql%rowcount;
    update jp_run_data r set r.link_set_id = l_run_id, r.k = p_k, r.link_count = l_link_count where r.run_id = l_run_id;
    commit;
    jp_run.figure('links stored', l_link_count);
    jp_run.resolved_number('k', p_k);
  end store_links;

  -- Fills jp_work_clusters and returns its size. Where no row repeats, the weights need not be fetched.
  function rank_groups(p_dataset in jp_dataset_data%rowtype, p_min_size in number) return pls_integer is
  begin
    jp_work.clear('jp_work_clusters');
    if p_dataset.point_count = p_dataset.row_count then
      insert into jp_work_clusters (group_id, cluster_id, row_count, point_count)
      select g.group_id, row_number() over (order by count(*) desc, min(g.point_id)), count(*), count(*)
      from jp_work_groups g
      where g.group_id is not null
      group by g.group_id
      having count(*) >= p_min_size;
    else
      insert into jp_work_clusters (group_id, cluster_id, row_count, point_count)
      select /*+ use_hash(p g) */
        g.group_id, row_number() over (order by sum(p.weight) desc, min(p.point_id)), sum(p.weight), count(*)
      from jp_work_groups g
      join jp_point_data p on p.point_id = g.point_id
      where p.dataset_id = p_dataset.dataset_id and g.group_id is not null
      group by g.group_id
      having sum(p.weight) >= p_min_size;
    end if;
    return sql%rowcount;
  end rank_groups;

  procedure store_labels(p_dataset in jp_dataset_data%rowtype, p_min_size in number) is
    l_run_id pls_integer := jp_run.run_id;
    l_min_size number := nvl(p_min_size, 1);
    l_cluster_count pls_integer := rank_groups(p_dataset, l_min_size);
  begin
    jp_work.filled('jp_work_clusters');
    jp_steady.carry_ids(p_dataset);

    insert into jp_label_data (run_id, point_id, cluster_id)
    select /*+ use_hash(g c) */ l_run_id, g.point_id, coalesce(c.cluster_id, 0)
    from jp_work_groups g
    left join jp_work_clusters c on c.group_id = g.group_id;
    if sql%rowcount < p_dataset.point_count then
      insert into jp_label_data (run_id, point_id, cluster_id)
      select /*+ use_hash(p g) */ l_run_id, p.point_id, 0
      from jp_point_data p
      left join jp_work_groups g on g.point_id = p.point_id
      where p.dataset_id = p_dataset.dataset_id and g.point_id is null;
    end if;

    insert into jp_cluster_data (run_id, cluster_id, row_count, point_count)
    select l_run_id, c.cluster_id, c.row_count, c.point_count from jp_work_clusters c;

    update jp_run_data r
    set r.cluster_count = l_cluster_count,
      r.noise_count = p_dataset.row_count - (select coalesce(sum(c.row_count), 0) from jp_work_clusters c)
    where r.run_id = l_run_id;
    commit;
    jp_run.figure('labels stored', p_dataset.point_count);
    jp_run.resolved_number('min_size', l_min_size);
  end store_labels;

  procedure fetch_neighbours(p_graph_id in pls_integer, p_k in pls_integer) is
  begin
    jp_work.clear('jp_work_neighbours');
    insert into jp_work_neighbours (point_id, neighbour_id, neighbour_rank, distance)
    select n.point_id, n.neighbour_id, n.neighbour_rank, n.distance
    from jp_point_neighbours n
    where n.graph_id = p_graph_id and n.neighbour_rank <= p_k;
    jp_work.filled('jp_work_neighbours');
  end fetch_neighbours;

  procedure fetch_links(p_link_set_id in pls_integer) is
  begin
    jp_work.clear('jp_work_links');
    insert into jp_work_links (point_id, neighbour_id, shared)
    select k.point_id, k.neighbour_id, k.shared from jp_point_links k where k.link_set_id = p_link_set_id;
    jp_work.filled('jp_work_links');
  end fetch_links;

end jp_result;
/
